#include "goalpanel.h"

#include "core/base/files.h"
#include "core/episode/profile.h"
#include "core/shapes/goal.h"
#include "core/shapes/textparts.h"
#include "widgets/controls/dialogs.h"
#include "widgets/views/page.h"

#include <QDialog>

namespace es {

GoalPanel::GoalPanel(Studio &studio, Commands &commands, QWidget *mode)
    : m_studio(studio),
      m_goal(ui::paragraph({}, ui::Tone::Normal)),
      m_about(commands.add(mode, CommandGroup::Views, tr("About this environment"), {},
                           [this] { showReadme(); })),
      m_aboutButton(ui::button(m_about, {}, "link"))
{
    m_goal->setAccessibleName(tr("Goal of the episode"));
    ui::add(ui::column(this), {m_goal, ui::leftRow({m_aboutButton})});
    layout()->setContentsMargins(0, 0, 0, theme::gap);
    connect(&studio.timeline, &Timeline::episodeReplaced, this, [this] { m_firstGoal.reset(); });
    connect(&studio.timeline, &Timeline::turnShown, this, &GoalPanel::refresh);
    connect(&studio.tasks, &TaskModel::shownTaskChanged, this, &GoalPanel::refresh);
    connect(&studio.openTarget, &OpenTarget::projectChanged, this, &GoalPanel::refresh);
    refresh();
}

QString GoalPanel::readmePath() const
{
    const std::optional<Project> &project = m_studio.openTarget.project();
    return project && m_studio.timeline.episode()->header().target == m_studio.openTarget.targetText()
               ? project->readmePath
               : QString();
}

const Json &GoalPanel::servedReadme() const
{
    return member(m_studio.timeline.episode()->header().description.metadata, "readme_content");
}

void GoalPanel::refresh()
{
    constexpr qsizetype longest = 240;
    const Timeline &timeline = m_studio.timeline;
    const int row = m_studio.tasks.shownRow();
    // A transcript, a summary and a web page state the goal themselves.
    const bool isWanted = timeline.shown().exists() && timeline.hasPicture()
                          && !looksLikeWebPage(timeline.shown().observation());
    if (isWanted && !m_firstGoal)
        m_firstGoal = firstGoalOf(*timeline.episode());
    QString goal = isWanted ? goalOf(timeline.shown(), timeline.episode()->header(), *m_firstGoal,
                                     row < 0 ? QString() : m_studio.tasks.taskAt(row).text())
                            : QString();
    if (goal.isEmpty() && isWanted && !readmePath().isEmpty())
        goal = m_studio.openTarget.project()->description.simplified();
    ui::showText(m_goal, shortened(goal, longest));
    m_goal->setToolTip(goal.size() > longest ? ui::plainToolTip(goal) : QString());
    m_about->setEnabled(!readmePath().isEmpty() || servedReadme().is_string());
    m_aboutButton->setVisible(m_about->isEnabled());
    setVisible(!goal.isEmpty() || m_about->isEnabled());
}

void GoalPanel::showReadme()
{
    static const QRegularExpression frontMatter(R"(\A---\n.*?\n---\n)",
                                                QRegularExpression::DotMatchesEverythingOption);
    QString readme = readmePath().isEmpty() ? textOf(servedReadme()) : skimText(readmePath());
    auto *dialog = new QDialog(this);
    auto *page = new Page(tr("README"));
    page->setPassages(
        {{Passage::Style::Markdown, {}, shortened(readme.remove(frontMatter), 2 * longestDocument)}});
    page->setMinimumHeight(theme::paletteHeight + theme::bottomPanelHeight / 2);
    const QString title = tr("About %1").arg(m_studio.timeline.episode()->header().title);
    ui::dialogColumn(dialog, title, 2 * theme::planPanelWidth)->addWidget(page);
    ui::addCloseButton(dialog);
    dialog->open();
}

} // namespace es
