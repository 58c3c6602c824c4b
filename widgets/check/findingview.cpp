#include "findingview.h"

#include "core/base/text.h"
#include "core/check/reportformats.h"

#include <QFileInfo>

namespace es {

FindingView::FindingView(Opener &opener, CheckModel &check, Commands &commands, QWidget *mode)
    : m_opener(opener),
      m_check(check),
      m_goToLine(commands.add(mode, tr("Go to the finding's line"), {},
                              [this] { emit placeChosen(place().file(), place().line()); })),
      m_showInPlay(
          commands.add(mode, tr("Open the finding's episode in Play"), {}, [this] { showInPlay(); })),
      m_saveAsTest(
          commands.add(mode, tr("Save the finding's episode as a test"), {}, [this] { saveAsTest(); })),
      m_accept(commands.add(mode, tr("Accept the finding's changed episode"), {}, [this] { accept(); })),
      m_preview(commands.add(mode, tr("Preview the finding's fix"), {}, [this] { previewFix(); })),
      m_apply(commands.add(mode, tr("Apply the finding's fix"), {}, [this] { applyFix(); })),
      m_buttons{{m_apply, ui::button(m_apply, tr("Apply the fix"))},
                {m_preview, ui::button(m_preview, tr("Preview the fix"))},
                {m_goToLine, ui::button(m_goToLine, tr("Go to the line"))},
                {m_showInPlay, ui::button(m_showInPlay, tr("Open in Play"))},
                {m_saveAsTest, ui::button(m_saveAsTest, tr("Save as test"))},
                {m_accept, ui::button(m_accept, tr("Accept"))}},
      m_status(ui::label({}, ui::Tone::Quiet, theme::Font::Strong)),
      m_title(ui::paragraph()),
      m_id(ui::label({}, ui::Tone::Quiet, theme::Font::Code)),
      m_cause(ui::paragraph({}, ui::Tone::Normal, theme::Font::Strong)),
      m_place(ui::paragraph({}, ui::Tone::Quiet, theme::Font::Code)),
      m_fixHeading(ui::heading(tr("What to do"))),
      m_fix(ui::paragraph({}, ui::Tone::Normal)),
      m_trouble(new Notice(tr("Finding problem"))),
      m_evidenceHeading(ui::heading({})),
      m_evidence(ui::textView(tr("Evidence"), QPlainTextEdit::NoWrap))
{
    m_cause->setAccessibleName(tr("Cause"));
    m_place->setAccessibleName(tr("Place"));
    m_fix->setAccessibleName(tr("What to do"));
    m_id->setMinimumWidth(1);
    m_id->setToolTip(tr("To turn the check off, list this under envstudio.checks.skip in the manifest"));
    for (QLabel *label : {m_id, m_cause, m_place, m_fix})
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_evidence->setMinimumHeight(2 * theme::rowHeight);
    QHBoxLayout *head = ui::row({m_status});
    head->addWidget(m_id, 1, Qt::AlignRight);
    QHBoxLayout *buttons = ui::row({});
    for (const auto &[action, button] : std::as_const(m_buttons))
        buttons->addWidget(button);
    buttons->addStretch();

    QVBoxLayout *column = ui::panel(this, "panel");
    ui::add(column, {head, m_title, m_cause, m_place, ui::spacing(), m_fixHeading, m_fix, buttons, m_trouble,
                     ui::spacing(), m_evidenceHeading, ui::growing(m_evidence), ui::stretch()});
    // What can be accepted also changes while the row stays the same.
    connect(&check, &CheckModel::changed, this, &FindingView::enableCommands);
    display({});
}

ProblemList::Entry FindingView::place() const
{
    return {m_row && m_row->finding ? Problem(*m_row->finding) : Problem()};
}

void FindingView::display(const std::optional<CheckRow> &row)
{
    constexpr qsizetype longestCause = 500;
    const auto identity = [](const std::optional<CheckRow> &one) {
        return one && one->finding ? one->finding->error.summary() : QString();
    };
    const bool isSame = !identity(row).isEmpty() && identity(row) == identity(m_row);
    m_row = row;
    const Finding *found = row && row->finding ? &*row->finding : nullptr;
    m_status->setText(row ? row->statusText() : QString());
    ui::setTone(m_status, row ? row->tone() : ui::Tone::Quiet);
    m_id->setText(row ? row->result.info().id : "");
    m_title->setText(!row    ? tr("Each finding shows here, with its cause, its place and a fix.")
                     : found ? tr("Expected: %1.").arg(row->result.info().title)
                             : QString());
    m_cause->setText(found ? shortened(found->error.message, longestCause)
                     : row ? row->result.info().title
                           : "");
    m_place->setText(row ? row->place : QString());
    m_fix->setText(found ? shortened(found->error.hint, longestCause) : row ? row->result.note : QString());
    if (found && m_check.canAccept(*found))
        m_fix->setText(tr("If the change is meant, accept it."));
    for (QLabel *label : {m_title, m_cause, m_place, m_fix})
        label->setVisible(!label->text().isEmpty());
    m_fixHeading->setVisible(found && !found->error.hint.isEmpty());
    if (isSame && found && found->fix && found->fix->command)
        return enableCommands();

    m_previewing.drop();
    m_hasPreview = false;
    if (!isSame)
        m_trouble->display(std::nullopt);
    if (found && found->fix && !found->fix->command)
        return previewFix();
    const QString played = found && found->episode ? episodeLines(*found->episode).join('\n') : QString();
    showEvidence(
        played.isEmpty() ? tr("Details") : tr("Episode"),
        found ? (played + "\n\n" + QString(found->details).remove(m_check.report().folder + '/')).trimmed()
              : QString());
}

void FindingView::showEvidence(const QString &heading, const QString &text)
{
    m_evidenceHeading->setText(heading.toUpper());
    if (m_evidence->toPlainText() != text)
        m_evidence->setPlainText(text);
    m_evidenceHeading->setVisible(!text.isEmpty());
    m_evidence->setVisible(!text.isEmpty());
    enableCommands();
}

void FindingView::enableCommands()
{
    const Finding *found = m_row && m_row->finding ? &*m_row->finding : nullptr;
    const bool hasEpisode = found && found->episode;
    const bool isKept = found && m_row->result.check == Check::TestEpisodes;
    const bool canFix =
        found && found->fix && !m_previewing.isRunning()
        && (!found->fix->command || m_opener.openTarget().status() != OpenTarget::Status::Untrusted);
    m_goToLine->setEnabled(!isKept && QFileInfo(place().file()).isFile());
    m_showInPlay->setEnabled(hasEpisode);
    // One episode alone does not show a difference.
    m_saveAsTest->setEnabled(hasEpisode && !found->otherEpisode && !isKept
                             && m_opener.openTarget().project());
    m_accept->setEnabled(found && m_check.canAccept(*found));
    m_preview->setEnabled(canFix && !m_hasPreview);
    m_apply->setEnabled(canFix && m_hasPreview);
    for (const auto &[action, button] : std::as_const(m_buttons))
        button->setVisible(action->isEnabled());
}

void FindingView::activate()
{
    (m_goToLine->isEnabled() ? m_goToLine : m_showInPlay)->trigger();
}

void FindingView::showInPlay()
{
    const Finding found = *m_row->finding;
    if (found.otherEpisode)
        emit comparisonWanted(found.episode, found.otherEpisode);
    else
        m_opener.showEpisode(found.episode);
}

void FindingView::saveAsTest()
{
    const Result<QString> name = m_check.saveAsTest(m_row->result.check, *m_row->finding);
    m_saveAsTest->setEnabled(!name);
    if (name)
        emit announced(tr("Saved “%1” as a test").arg(*name));
    else
        m_trouble->display(name.error());
}

void FindingView::accept()
{
    if (const Result<QString> name = m_check.accept(*m_row->finding); name)
        emit announced(tr("“%1” now expects the current results").arg(*name));
    else
        m_trouble->display(name.error());
}

void FindingView::previewFix()
{
    const Fix fix = *m_row->finding->fix;
    m_previewing.start(es::previewFix(fix), [this](const Result<QString> &preview) {
        m_hasPreview = preview.has_value();
        if (!preview)
            m_trouble->display(preview.error());
        showEvidence(tr("What the fix changes"), preview.value_or(QString()));
    });
    if (m_previewing.isRunning())
        showEvidence(tr("What the fix changes"), tr("Preparing the preview…"));
}

void FindingView::applyFix()
{
    const Fix fix = *m_row->finding->fix;
    showEvidence(tr("What the fix changes"), tr("Applying it…"));
    m_apply->setEnabled(false);
    // Unlike a preview, it goes on when another row is chosen.
    m_applying.start(es::applyFix(fix), [this, title = fix.title](const Result<> &applied) {
        if (applied)
            emit announced(tr("Done: %1").arg(title));
        else
            m_trouble->display(applied.error());
        m_check.readFilesSoon();
    });
}

} // namespace es
