#include "editorarea.h"

#include "editorassistant.h"
#include "manifestform.h"
#include "recordtable.h"

#include "core/base/text.h"
#include "core/studio/edit/textcheck.h"
#include "widgets/debug/breakpointgutter.h"
#include "widgets/editor/findbar.h"
#include "widgets/painter/levelpainter.h"

#include <QDir>
#include <QToolButton>

namespace es {

EditorArea::EditorArea(Studio &studio, Commands &commands, QWidget *mode)
    : m_studio(studio),
      m_tabs(ui::tabBar(tr("Open files"), {})),
      m_pages(new QStackedWidget),
      m_empty(ui::emptyState(tr("No file is open"), tr("Pick one on the left, or press Ctrl+P."), {})),
      m_find(new FindBar),
      m_notice(new Notice(tr("Unsaved work problem")))
{
    m_tabs->setUsesScrollButtons(true);
    m_tabs->setMinimumWidth(1);
    m_tabs->setProperty("look", "files");
    auto *top = new QVBoxLayout;
    top->setContentsMargins(theme::margin, theme::gap, theme::margin, theme::unit);
    ui::add(top, {m_tabs, m_notice});
    QVBoxLayout *column = ui::panel(this, "canvas", {}, 0);
    ui::add(column, {top, ui::growing(m_pages), ui::growing(m_empty), m_find});

    addCommands(commands, mode);
    addPythonCommands(commands, mode);
    connect(m_tabs, &QTabBar::currentChanged, this, &EditorArea::showCurrent);
    connect(m_tabs, &QTabBar::tabBarClicked, this, &EditorArea::takeFocus, Qt::QueuedConnection);
    connect(&studio.problems, &EditorProblems::changed, this, &EditorArea::showMarks);
    connect(&m_documents, &Documents::opened, this, &EditorArea::addPage);
    connect(&m_documents, &Documents::closed, this, &EditorArea::removePage);
    connect(&m_documents, &Documents::currentChanged, m_tabs, &QTabBar::setCurrentIndex);
    connect(&m_documents, &Documents::ownerChanged, m_notice, &QWidget::hide);
    connect(&m_documents, &Documents::draftUnreadable, this,
            [this](const Error &error) { m_notice->display(error); });
    showCurrent();
}

void EditorArea::open(const QString &path, int line, int column)
{
    m_documents.open(m_documents.ownPath(path));
    FilePage *shown = current();
    if (line > 0 && shown->editor()) {
        shown->revealText();
        shown->editor()->goTo(line, column);
    }
}

FilePage::CreateView EditorArea::viewFor(Document &document)
{
    switch (roleOf(document.path(), document.text(), m_documents.owner())) {
    case FileRole::Manifest:
        return [](CodeEditor &editor) { return new ManifestForm(editor); };
    case FileRole::Level:
        return [this](CodeEditor &editor) { return new LevelPainter(editor, m_studio.timeline); };
    case FileRole::Records:
        return [this, &document](CodeEditor &editor) {
            auto *table = new RecordTable(editor, document.path());
            connect(table, &RecordTable::lineChosen, this,
                    [this, &document](int line) { open(document.path(), line); });
            return table;
        };
    default:
        return nullptr;
    }
}

void EditorArea::addPage(Document &document)
{
    const QString &path = document.path();
    auto *added = new FilePage(document, viewFor(document));
    m_pages->addWidget(added);
    auto *closeButton = new QToolButton;
    ui::describe(closeButton, tr("Close %1").arg(path.section('/', -1)), tr("Close the file (Ctrl+W)"));
    closeButton->setProperty("look", "close");
    closeButton->setText("×");
    closeButton->setFocusPolicy(Qt::NoFocus);
    m_tabs->setTabButton(m_tabs->addTab({}), QTabBar::RightSide, closeButton);
    connect(
        closeButton, &QToolButton::clicked, this, [this, added] { askToClose(added); }, Qt::QueuedConnection);
    ui::connectEach(&document, this, &EditorArea::showTitles, &Document::stateChanged,
                    &Document::pathChanged);
    for (CodeEditor *editor : added->findChildren<CodeEditor *>()) {
        const auto *assistant = new EditorAssistant(*editor, document, m_studio.assist);
        connect(assistant, &EditorAssistant::placeFound, this, &EditorArea::open);
        connect(assistant, &EditorAssistant::announced, this, &EditorArea::announced);
        if (isPythonFile(path))
            new BreakpointGutter(*editor, document, m_studio.debug);
        connect(editor, &CodeEditor::cursorPositionChanged, this, &EditorArea::moved);
        connect(editor, &CodeEditor::escaped, m_find, &QWidget::hide);
    }
    showTitles();
    showMarks();
    ui::orderTabs(window());
}

void EditorArea::takeFocus()
{
    if (current())
        current()->takeFocus();
}

FilePage *EditorArea::page(int index) const
{
    return qobject_cast<FilePage *>(m_pages->widget(index));
}

FilePage *EditorArea::current() const
{
    return page(m_tabs->currentIndex());
}

std::vector<FilePage *> EditorArea::pages() const
{
    std::vector<FilePage *> all(m_pages->count());
    std::ranges::generate(all, [this, index = 0]() mutable { return page(index++); });
    return all;
}

QString EditorArea::listed(const QStringList &paths)
{
    const QStringList names = mapped(paths, [](const QString &path) { return path.section('/', -1); });
    return shortened(names.join(", "), 400);
}

QString EditorArea::position() const
{
    const CodeEditor *editor = current() ? current()->editor() : nullptr;
    return editor ? tr("Line %1, column %2      %3")
                        .arg(editor->currentLine())
                        .arg(editor->currentColumn())
                        .arg(current()->file().formatCaption())
                  : QString();
}

void EditorArea::removePage(int index)
{
    FilePage *closing = page(index);
    m_pages->removeWidget(closing);
    m_tabs->removeTab(index);
    delete closing;
    showCurrent();
    showTitles();
}

void EditorArea::showTitles()
{
    QStringList names;
    for (FilePage *open : pages())
        names.append(open->file().path().section('/', -1));
    for (int index = 0; index < m_tabs->count(); ++index) {
        const Document &file = page(index)->file();
        const QString name = names.count(names[index]) > 1 ? file.path().section('/', -2) : names[index];
        const bool needsAttention = file.problem() || file.conflict() != Document::Conflict::None;
        m_tabs->setTabText(index, ui::withoutMnemonic(shortened(name, 40))
                                      + (needsAttention   ? " !"
                                         : file.isDirty() ? " •"
                                                          : ""));
        m_tabs->setTabToolTip(index, ui::plainToolTip(file.path()));
    }
    // A hidden tab bar does not tell its layout.
    m_tabs->updateGeometry();
    showCurrent();
}

void EditorArea::showMarks()
{
    for (FilePage *open : pages()) {
        std::vector<CodeEditor::Mark> marks;
        for (std::size_t index = 0; index < m_studio.problems.entries().size(); ++index) {
            const ProblemList::Entry &entry = m_studio.problems.entries()[index];
            if (entry.line() > 0 && isSameFile(entry.file(), open->file().path()))
                marks.push_back({entry.line(), entry.error.message, entry.isWarning,
                                 m_studio.problems.isFromRunning(index), entry.range});
        }
        if (open->editor())
            open->editor()->setMarks(marks);
    }
}

void EditorArea::showCurrent()
{
    CodeEditor *editor = current() ? current()->editor() : nullptr;
    m_pages->setCurrentIndex(m_tabs->currentIndex());
    m_pages->setVisible(current() != nullptr);
    m_empty->setVisible(!current());
    m_find->setEditor(editor);
    for (QAction *action : std::as_const(m_textActions))
        action->setEnabled(editor != nullptr);
    for (QAction *action : std::as_const(m_pythonActions))
        action->setEnabled(editor && editor->findChild<BreakpointGutter *>());
    m_documents.setCurrent(m_tabs->currentIndex());
    if (const QString path = current() ? current()->file().path() : QString();
        std::exchange(m_shownPath, path) != path)
        emit fileShown(path);
    emit moved();
}

} // namespace es
