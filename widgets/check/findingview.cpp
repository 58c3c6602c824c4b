#include "findingview.h"

#include "answerpairview.h"
#include "probetable.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/check/reportformats.h"
#include "widgets/play/acceptquestion.h"

#include <QFileInfo>

namespace es {
namespace {

/// Shows all of a short text, and lets a long one scroll.
void setFittingText(QPlainTextEdit *view, const QString &text)
{
    constexpr qsizetype mostLines = 16;
    if (view->toPlainText() != text)
        view->setPlainText(text);
    view->setVisible(!text.isEmpty());
    view->setFixedHeight(static_cast<int>(std::min(text.count('\n') + 1, mostLines))
                             * view->fontMetrics().lineSpacing()
                         + theme::sectionGap);
}

} // namespace

FindingView::FindingView(Opener &opener, CheckModel &check, Commands &commands, QWidget *mode)
    : m_opener(opener),
      m_check(check),
      m_goToLine(commands.add(mode, CommandGroup::Check, tr("Go to the finding's line"), {},
                              [this] { emit placeChosen(place().file(), place().line()); })),
      m_showInPlay(commands.add(mode, CommandGroup::Check, tr("Open the finding's episode in Play"), {},
                                [this] { showInPlay(); })),
      m_debug(commands.add(mode, CommandGroup::Debug, tr("Debug the finding's last step"), {},
                           [this] {
                               emit debuggingWanted(m_row->finding->episode,
                                                    m_row->finding->details.contains("Traceback"));
                           })),
      m_saveAsTest(commands.add(mode, CommandGroup::Check, tr("Save the finding's episode as a test"), {},
                                [this] { saveAsTest(); })),
      m_accept(commands.add(mode, CommandGroup::Check, tr("Accept the finding's changed episode"), {},
                            [this] { accept(); })),
      m_preview(commands.add(mode, CommandGroup::Check, tr("Preview the finding's fix"), {},
                             [this] { previewFix(); })),
      m_apply(
          commands.add(mode, CommandGroup::Check, tr("Apply the finding's fix"), {}, [this] { applyFix(); })),
      m_buttons{{m_apply, ui::button(m_apply, tr("Apply the fix"))},
                {m_preview, ui::button(m_preview, tr("Preview the fix"))},
                {m_goToLine, ui::button(m_goToLine, tr("Go to the line"))},
                {m_showInPlay, ui::button(m_showInPlay, tr("Open in Play"))},
                {m_debug, ui::button(m_debug, tr("Debug"))},
                {m_saveAsTest, ui::button(m_saveAsTest, tr("Save as test"))},
                {m_accept, ui::button(m_accept, tr("Accept"))}},
      m_status(ui::label({}, ui::Tone::Quiet, theme::Font::Strong)),
      m_title(ui::paragraph({}, ui::Tone::Normal, theme::Font::Title)),
      m_id(ui::label({}, ui::Tone::Quiet, theme::Font::Code)),
      m_cause(ui::paragraph({}, ui::Tone::Normal)),
      m_answers(new AnswerPairView),
      m_place(ui::paragraph({}, ui::Tone::Quiet, theme::Font::Code)),
      m_source(ui::textView(tr("Source"), QPlainTextEdit::NoWrap)),
      m_fixHeading(ui::heading(tr("What to do"))),
      m_fix(ui::paragraph({}, ui::Tone::Normal)),
      m_trouble(new Notice(tr("Finding problem"))),
      m_evidenceHeading(ui::heading({})),
      m_evidence(ui::textView(tr("Evidence"), QPlainTextEdit::NoWrap)),
      m_probesHeading(ui::heading(tr("Every probe"))),
      m_probes(new ProbeTable),
      m_coverageHeading(ui::heading(tr("What was covered"))),
      m_coverage(ui::paragraph()),
      m_waysHeading(ui::heading(tr("Deployment modes"))),
      m_ways(ui::paragraph())
{
    ui::setSurface(m_source, "card");
    m_source->document()->setDocumentMargin(theme::gap);
    m_title->setAccessibleName(tr("Finding"));
    m_coverage->setAccessibleName(tr("What was covered"));
    m_ways->setAccessibleName(tr("Deployment modes"));
    m_cause->setAccessibleName(tr("Cause"));
    m_place->setAccessibleName(tr("Place"));
    m_fix->setAccessibleName(tr("What to do"));
    m_id->setMinimumWidth(1);
    m_id->setToolTip(tr("To turn the check off, list this under envstudio.checks.skip in the manifest"));
    for (QLabel *label : {m_id, m_cause, m_place, m_fix})
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QHBoxLayout *head = ui::row({m_status});
    head->addWidget(m_id, 1, Qt::AlignRight);
    QHBoxLayout *buttons = ui::row({});
    for (const auto &[action, button] : std::as_const(m_buttons))
        buttons->addWidget(button);
    buttons->addStretch();

    for (QLabel *heading :
         {m_fixHeading, m_evidenceHeading, m_probesHeading, m_coverageHeading, m_waysHeading})
        heading->setContentsMargins(0, theme::gap, 0, 0);
    ui::add(ui::panel(this, "canvas", QMargins() + theme::sectionGap),
            {head, m_title, m_cause, m_answers, m_place, m_source, m_fixHeading, m_fix, buttons, m_trouble,
             m_evidenceHeading, m_evidence, m_probesHeading, m_probes, m_coverageHeading, m_coverage,
             m_waysHeading, m_ways, ui::stretch(1)});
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
    ui::showText(m_status, row ? statusText(row->status()) : QString());
    ui::setTone(m_status, row ? toneOf(row->status()) : ui::Tone::Quiet);
    ui::showText(m_id, row ? row->result.info().id : "");
    m_title->setText(!row                     ? QString()
                     : !found                 ? row->title
                     : found->title.isEmpty() ? tr("Expected: %1").arg(row->result.info().title)
                                              : found->title);
    m_cause->setText(found ? shortened(causeBelowTitle(*found), longestCause)
                     : m_check.report().results.empty()
                         ? tr("Each finding shows here, with its cause, its place and a fix.")
                         : QString());
    m_answers->display(found ? found->answers : std::nullopt);
    if (!isSame)
        showSource();
    showOverview();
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
    const QString played =
        found && found->episode && !found->answers ? episodeLines(*found->episode).join('\n') : QString();
    showEvidence(
        played.isEmpty() ? tr("Details") : tr("Episode"),
        found ? (played + "\n\n" + QString(found->details).remove(m_check.report().folder + '/')).trimmed()
              : QString());
}

void FindingView::showSource()
{
    constexpr int shownLines = 4;
    const Finding *found = m_row && m_row->finding ? &*m_row->finding : nullptr;
    const QString part = found && found->answers ? found->answers->part : QString();
    m_place->setText(!m_row           ? QString()
                     : part.isEmpty() ? m_row->place
                                      : tr("The part that paid: %1, %2").arg(part, m_row->place));
    // Source is shown only for a reward part. Other places are guesses, or come with a traceback or a fix.
    const int line = part.isEmpty() ? 0 : place().line();
    QStringList lines =
        line > 0 ? skimText(place().file()).split('\n').mid(line - 1, shownLines) : QStringList();
    lines = lines.mid(0, lines.indexOf(QString()));
    for (int index = 0; index < lines.size(); ++index)
        lines[index].prepend(toQString(line + index).rightJustified(4) + ' ');
    setFittingText(m_source, lines.join('\n'));
}

void FindingView::showOverview()
{
    const CheckReport &report = m_check.report();
    const bool isOfAudit = !m_row || m_row->result.info().area >= CheckArea::Rewards || !m_row->finding;
    const bool showsProbes = isOfAudit && !report.audit.probes.empty();
    m_probes->setReport(report);
    m_probes->setVisible(showsProbes);
    m_probesHeading->setVisible(showsProbes);

    QStringList covered = report.notes;
    if (!report.audit.referenceSource.isEmpty())
        covered.prepend(tr("References are from: %1").arg(report.audit.referenceSource));
    ui::showText(m_coverage, (covered << report.changedFiles.summary()).join('\n').trimmed());
    m_coverageHeading->setVisible(!m_coverage->text().isEmpty());

    const QMap<QString, QString> titles{{"docker", tr("Ship, as an image or a Space")},
                                        {"openenv_push", "openenv push"},
                                        {"python_module", tr("As a module, with python -m")},
                                        {"uv_run", "uv run server"}};
    QStringList ways;
    for (const auto &[name, obstacle] : report.deployments.asKeyValueRange())
        ways.append(obstacle.isEmpty() ? "✓  " + titles.value(name)
                                       : compose("✕  %1: %2", titles.value(name), obstacle));
    ui::showText(m_ways, !m_row || !m_row->finding || m_row->result.check == Check::Deployment
                             ? ways.join('\n')
                             : QString());
    m_waysHeading->setVisible(!m_ways->text().isEmpty());
}

void FindingView::showEvidence(const QString &heading, const QString &text)
{
    m_evidenceHeading->setText(heading.toUpper());
    m_evidenceHeading->setVisible(!text.isEmpty());
    setFittingText(m_evidence, text);
    enableCommands();
}

void FindingView::enableCommands()
{
    const Finding *found = m_row && m_row->finding ? &*m_row->finding : nullptr;
    const bool hasEpisode = found && found->episode;
    const bool isTestEpisode = found && m_row->result.check == Check::TestEpisodes;
    const bool canFix =
        found && found->fix && !m_previewing.isRunning()
        && (!found->fix->command || m_opener.openTarget().status() != OpenTarget::Status::Untrusted);
    m_goToLine->setEnabled(!isTestEpisode && QFileInfo(place().file()).isFile());
    m_showInPlay->setEnabled(hasEpisode);
    const std::optional<Project> &project = m_opener.openTarget().project();
    m_debug->setEnabled(hasEpisode && !found->episode->isEmpty() && project
                        && project->kind == Project::Kind::Python);
    // One episode alone does not show a difference.
    m_saveAsTest->setEnabled(hasEpisode && !found->otherEpisode && !isTestEpisode && found->isTestable
                             && m_opener.openTarget().project());
    const bool mustScoreLow =
        hasEpisode
        && hasMember(*found->episode->turnWithoutState(found->episode->stepCount()).result,
                     returnLimitMember);
    ui::setCaption(
        std::ranges::find(m_buttons, m_saveAsTest, &decltype(m_buttons)::value_type::first)->second,
        mustScoreLow ? tr("Save as a test that must score low") : tr("Save as test"));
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
    const Finding finding = *m_row->finding;
    askToAcceptReplay(this, *finding.episode, *finding.otherEpisode, [this, finding] {
        if (const Result<QString> name = m_check.accept(finding); name)
            emit announced(tr("“%1” now expects the current results").arg(*name));
        else
            m_trouble->display(name.error());
    });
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
    showEvidence(tr("What the fix changes"), tr("Applying the fix…"));
    m_apply->setEnabled(false);
    // Unlike a preview, applying continues when another row is chosen.
    m_applying.start(es::applyFix(fix), [this, title = fix.title](const Result<> &applied) {
        if (applied)
            emit announced(tr("Done: %1").arg(title));
        else
            m_trouble->display(applied.error());
        m_check.readFilesSoon();
    });
}

} // namespace es
