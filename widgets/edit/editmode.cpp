#include "editmode.h"

#include "editorarea.h"
#include "filetree.h"
#include "livepanel.h"
#include "outputpanel.h"

#include "core/edit/projectfiles.h"
#include "widgets/controls/picker.h"
#include "widgets/debug/debugpanel.h"
#include "widgets/painter/levelpainter.h"

#include <QApplication>

namespace es {

EditMode::EditMode(Studio &studio, const ProjectCommands &project, const DebugCommands &debug,
                   Commands &commands, QAction *newProject, QAction *openProject)
    : m_studio(studio),
      m_page(new QWidget),
      m_files(new FileTree(commands, m_page)),
      m_editors(new EditorArea(studio, commands, m_page)),
      m_output(new OutputPanel(studio, commands, m_page, debug.debugException())),
      m_live(new LivePanel(studio, project, debug, commands, m_page)),
      m_debug(new DebugPanel(studio.debug, debug))
{
    auto *side = new QStackedWidget;
    side->addWidget(m_live);
    side->addWidget(m_debug);
    QSplitter *rows = ui::splitter("editRows", Qt::Vertical, {m_editors, m_output});
    rows->setStretchFactor(0, 1);
    rows->setSizes({theme::windowHeight / 3, theme::outputPanelHeight});
    QSplitter *columns = ui::splitter("editColumns", Qt::Horizontal, {m_files, rows, side});
    m_files->setMinimumWidth(theme::fileTreeWidth / 2);
    rows->setMinimumWidth(theme::narrowestPanel);
    side->setMinimumWidth(theme::narrowestPanel);
    columns->setStretchFactor(1, 1);
    columns->setSizes({theme::fileTreeWidth, theme::narrowestPanel, theme::livePanelWidth});
    m_page->setLayout(ui::row({columns}));
    m_output->setMinimumHeight(theme::stageRowHeight + theme::unit);
    // Queued, since the panes have their sizes only once they are laid out.
    connect(
        m_editors, &EditorArea::fileShown, this, [=, this] { makeRoomForPainter(columns, rows); },
        Qt::QueuedConnection);
    addWidget(ui::emptyState(tr("There is nothing to edit"),
                             tr("Built-ins and servers have no files here. Start a project, or open one."),
                             {ui::button(newProject), ui::button(openProject)}));
    addWidget(m_page);
    addCommands(commands);

    connect(m_files, &FileTree::chosen, this, [this](const QString &path, bool takesFocus) {
        m_editors->open(path);
        // Later, since a dialog that is closing gives the keyboard back to where it was.
        if (takesFocus)
            QTimer::singleShot(0, m_editors, &EditorArea::takeFocus);
    });
    connect(m_files, &FileTree::renamed, &studio.documents, &Documents::followRename);
    connect(m_files, &FileTree::trashed, &studio.documents, &Documents::followRemoval);
    connect(m_editors, &EditorArea::fileShown, m_files, &FileTree::select);
    connect(m_output, &OutputPanel::placeChosen, this, &EditMode::open);
    connect(m_output->problems(), &ProblemView::comparisonWanted, this, &EditMode::comparisonWanted);
    connect(m_output->problems(), &ProblemView::announced, this, &EditMode::announced);
    connect(m_live, &LivePanel::comparisonWanted, this, &EditMode::comparisonWanted);
    connect(m_editors, &EditorArea::announced, this, &EditMode::announced);
    connect(&studio.scripts, &ScriptRunner::started, this, [this] { m_output->showTab(OutputPanel::Log); });
    connect(&studio.scripts, &ScriptRunner::finished, this, &EditMode::announced);
    connect(&studio.debug, &DebugModel::finished, this, &EditMode::announced);
    connect(&studio.debug, &DebugModel::frameChanged, this, &EditMode::showPausedFrame);
    connect(&studio.debug, &DebugModel::changed, side, [this, side] {
        const bool isIdle = m_studio.debug.state() == DebugModel::State::Idle;
        if (isIdle && m_debug->isAncestorOf(QApplication::focusWidget()))
            m_editors->takeFocus();
        side->setCurrentIndex(isIdle ? 0 : 1);
    });
    connect(&studio.documents, &Documents::ownerChanged, this, &EditMode::followOwner);
    connect(&studio.openTarget, &OpenTarget::opened, this, [this] {
        if (isVisible())
            openFirstFile();
    });
    followOwner({});
}

void EditMode::addCommands(Commands &commands)
{
    commands.add(m_page, CommandGroup::Navigate, tr("Go to a file"), QKeySequence("Ctrl+P"),
                 [this] { goToFile(); });
    commands.add(m_page, CommandGroup::Find, tr("Find in files"), QKeySequence("Ctrl+Shift+F"), [this] {
        const CodeEditor *editor = m_editors->current() ? m_editors->current()->editor() : nullptr;
        m_output->search(editor ? editor->selectedText() : QString());
    });
    commands.add(m_page, CommandGroup::Navigate, tr("Move the focus: files, editor, output, action"),
                 Qt::Key_F6, [this] { focusNextPart(); });

    const auto painter = [this] {
        return m_editors->current() ? m_editors->current()->findChild<LevelPainter *>() : nullptr;
    };
    for (const LevelPainter::Command &command : LevelPainter::commands()) {
        QAction *action = commands.add(m_page, CommandGroup::Painter,
                                       tr("Painter: %1 (%2)").arg(command.title, command.key.toString()), {},
                                       [painter, run = command.run] { run(*painter()); });
        action->setEnabled(false);
        connect(m_editors, &EditorArea::fileShown, action,
                [action, painter] { action->setEnabled(painter() != nullptr); });
    }
}

void EditMode::makeRoomForPainter(QSplitter *columns, QSplitter *rows)
{
    const bool paints = m_editors->current() && m_editors->current()->findChild<LevelPainter *>();
    if (std::exchange(m_hasRoomForPainter, paints) == paints)
        return;
    const int tree = paints ? theme::fileTreeWidth * 3 / 4 : theme::fileTreeWidth;
    const int live = paints ? theme::sidePanelWidth : theme::livePanelWidth;
    const int output = paints ? 3 * theme::rowHeight + theme::gap : theme::outputPanelHeight;
    columns->setSizes({tree, columns->width() - tree - live, live});
    rows->setSizes({rows->height() - output, output});
}

void EditMode::showLatestError()
{
    m_output->showTab(OutputPanel::Problems);
    m_output->problems()->openLatestError();
}

void EditMode::showEvent(QShowEvent *event)
{
    if (event->spontaneous())
        return;
    openFirstFile();
    m_editors->takeFocus();
    // Again later, since hiding the mode that had the keyboard hands it to the rail.
    QTimer::singleShot(0, this, [this] {
        if (isVisible() && !isAncestorOf(window()->focusWidget()))
            m_editors->takeFocus();
    });
}

void EditMode::followOwner(const QString &left)
{
    for (QAction *action : m_page->actions())
        action->setVisible(!m_owner.isEmpty());
    const bool isProject = QFileInfo(m_owner).isDir();
    m_files->setRoot(isProject ? m_owner : QString());
    m_files->setVisible(isProject);
    if (const QStringList drafted = left.isEmpty() ? QStringList() : m_studio.documents.draftedFiles(left);
        !drafted.isEmpty())
        emit announced(tr("Your unsaved changes to %1 are kept, and are back when you open %2 again")
                           .arg(EditorArea::listed(drafted), left.section('/', -1)));
    setCurrentIndex(m_owner.isEmpty() ? 0 : 1);
    m_needsFirstFile = !m_owner.isEmpty();
}

void EditMode::openFirstFile()
{
    if (!std::exchange(m_needsFirstFile, false) || m_editors->current())
        return;
    if (!QFileInfo(m_owner).isDir())
        return m_editors->open(m_owner);
    if (const QString file = mainFileOf(m_owner); !file.isEmpty())
        m_editors->open(m_owner + '/' + file);
}

void EditMode::open(const QString &path, int line, int column)
{
    m_editors->open(path, line, column);
    m_editors->takeFocus();
}

void EditMode::showPausedFrame()
{
    const DebugRun::Frame *frame = m_studio.debug.frame();
    if (!frame || !QFileInfo(frame->path).isFile())
        return;
    QWidget *focused = QApplication::focusWidget();
    const bool staysInPanel = m_debug->isAncestorOf(focused) && !focused->inherits("QPushButton");
    open(frame->path, frame->line, 0);
    if (staysInPanel)
        focused->setFocus();
}

void EditMode::goToFile()
{
    std::vector<Picker::Item> items;
    for (const QString &name : QFileInfo(m_owner).isDir() ? projectFiles(m_owner) : QStringList())
        items.push_back({name, {}, [this, name] { open(m_owner + '/' + name, 0, 1); }});
    Picker::popUp(window(),
                  {tr("File"), tr("Matching files"), tr("Part of a file's name"),
                   tr("No file matches. Try fewer letters.")},
                  std::bind_front(Picker::matching, std::move(items)));
}

void EditMode::focusNextPart()
{
    QWidget *focused = QApplication::focusWidget();
    if (m_editors->isAncestorOf(focused))
        m_output->takeFocus();
    else if (m_output->isAncestorOf(focused) && m_debug->isVisible())
        m_debug->takeFocus();
    else if (m_output->isAncestorOf(focused))
        m_live->takeFocus();
    else if (m_live->parentWidget()->isAncestorOf(focused) && m_files->isVisible())
        m_files->takeFocus();
    else
        m_editors->takeFocus();
}

} // namespace es
