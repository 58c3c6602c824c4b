#include "editorarea.h"

#include "manifestform.h"

#include "core/base/text.h"
#include "widgets/editor/findbar.h"
#include "widgets/painter/levelpainter.h"

#include <QDir>
#include <QToolButton>

namespace es {
namespace {

/// One file has one tab, by whichever link it is reached.
QString identityOf(const QString &path)
{
    const QString canonical = QFileInfo(path).canonicalFilePath();
    return canonical.isEmpty() ? path : canonical;
}

bool isAtOrBelow(const QString &path, const QString &place)
{
    return path == place || path.startsWith(place + '/');
}

QString tabsKey(const QString &owner, const char *name)
{
    return Settings::keyFor("edit", owner, name);
}

} // namespace

EditorArea::EditorArea(Workspace &workspace, Commands &commands, QWidget *mode)
    : m_workspace(workspace),
      m_drafts(workspace.dataFolder() + "/drafts"),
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
    top->addWidget(m_tabs);
    top->addWidget(m_notice);
    QVBoxLayout *column = ui::panel(this, "canvas");
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(top);
    column->addWidget(m_pages, 1);
    column->addWidget(m_empty, 1);
    column->addWidget(m_find);

    addCommands(commands, mode);
    connect(m_tabs, &QTabBar::currentChanged, this, &EditorArea::showCurrent);
    connect(m_tabs, &QTabBar::tabBarClicked, this, &EditorArea::takeFocus, Qt::QueuedConnection);
    connect(&workspace.problems(), &ProblemList::changed, this, &EditorArea::showMarks);
    showCurrent();
}

EditorArea::~EditorArea()
{
    // The files write their last drafts as they go, which needs the members.
    for (FilePage *open : pages()) {
        open->file().blockSignals(true);
        delete open;
    }
}

void EditorArea::setOwner(const QString &owner)
{
    if (!m_owner.isEmpty())
        m_leftOwners.insert(std::exchange(m_owner, {}));
    m_leftOwners.remove(owner);
    for (FilePage *open : pages())
        close(open);
    m_notice->hide();
    if (owner.isEmpty())
        return;
    const Settings &settings = m_workspace.settings();
    const QStringList paths = settings.value(tabsKey(owner, "files")).toStringList();
    const QString shown = settings.value(tabsKey(owner, "current")).toString();
    m_owner = owner;
    for (const QString &path : paths + QStringList(shown)) {
        if (QFileInfo(path).isFile())
            open(path);
    }
    for (const Result<Drafts::Draft> &draft : m_drafts.of(owner)) {
        if (draft) {
            open(draft->path);
            current()->file().restore(*draft);
        } else {
            m_notice->display(draft.error());
        }
    }
}

void EditorArea::open(const QString &path, int line, int column)
{
    const std::vector<FilePage *> all = pages();
    const auto found = std::ranges::find(all, identityOf(path),
                                         [](FilePage *each) { return identityOf(each->file().path()); });
    FilePage *shown = found == all.end() ? addPage(path) : *found;
    m_tabs->setCurrentIndex(m_pages->indexOf(shown));
    if (line > 0 && shown->editor()) {
        shown->revealText();
        shown->editor()->goTo(line, column);
    }
}

FilePage *EditorArea::addPage(const QString &path)
{
    const auto isThis = [&](const QString &other) {
        return !other.isEmpty() && identityOf(other) == identityOf(path);
    };
    FilePage::CreateView createView;
    if (isThis(Project::findManifest(m_owner)))
        createView = [](CodeEditor &editor) { return new ManifestForm(editor); };
    else if (isThis(m_owner)
             || (isThis(Project::findLevel(m_owner))
                 && (!m_workspace.project() || m_workspace.project()->kind == Project::Kind::Grid)))
        createView = [this](CodeEditor &editor) { return new LevelPainter(editor, m_workspace.timeline()); };

    auto *added = new FilePage(path, m_owner, m_drafts, createView);
    m_pages->addWidget(added);
    auto *closeButton = new QToolButton;
    ui::describe(closeButton, tr("Close %1").arg(path.section('/', -1)), tr("Close the file (Ctrl+W)"));
    closeButton->setProperty("look", "close");
    closeButton->setText("×");
    closeButton->setFocusPolicy(Qt::NoFocus);
    m_tabs->setTabButton(m_tabs->addTab({}), QTabBar::RightSide, closeButton);
    connect(
        closeButton, &QToolButton::clicked, this, [this, added] { askToClose(added); }, Qt::QueuedConnection);
    connect(&added->file(), &OpenFile::changed, this, &EditorArea::showTitles);
    connect(&added->file(), &OpenFile::saved, this, [this] {
        if (!m_isSavingAll)
            m_workspace.reload();
    });
    for (const CodeEditor *editor : added->findChildren<CodeEditor *>()) {
        connect(editor, &CodeEditor::cursorPositionChanged, this, &EditorArea::moved);
        connect(editor, &CodeEditor::escaped, m_find, &QWidget::hide);
    }
    m_disk.follow(added->file());
    showTitles();
    showMarks();
    ui::orderTabs(window());
    return added;
}

void EditorArea::takeFocus()
{
    if (current())
        current()->takeFocus();
}

void EditorArea::followRename(const QString &from, const QString &to)
{
    for (FilePage *open : pages()) {
        if (const QString path = open->file().path(); isAtOrBelow(path, from))
            open->file().setPath(to + path.mid(from.size()));
    }
    remember();
}

void EditorArea::followRemoval(const QString &path)
{
    for (FilePage *open : pages()) {
        if (isAtOrBelow(open->file().path(), path) && !open->file().isDirty())
            close(open);
    }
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

QMap<QString, QString> EditorArea::unsavedTexts() const
{
    QMap<QString, QString> texts;
    for (FilePage *open : pages()) {
        if (open->file().isDirty())
            texts.insert(open->file().path(), open->editor()->text());
    }
    return texts;
}

QStringList EditorArea::draftedFiles(const QString &owner) const
{
    QStringList paths;
    for (const Result<Drafts::Draft> &draft : m_drafts.of(owner)) {
        if (draft)
            paths.append(draft->path);
    }
    return paths;
}

QStringList EditorArea::ownersLeftUnsaved() const
{
    QStringList owners = m_leftOwners.values();
    owners.removeIf([this](const QString &owner) { return draftedFiles(owner).isEmpty(); });
    owners.sort();
    return owners;
}

QString EditorArea::listed(const QStringList &paths)
{
    QStringList names;
    for (const QString &path : paths)
        names.append(path.section('/', -1));
    return shortened(names.join(", "), 400);
}

bool EditorArea::saveAll()
{
    bool allSaved = true;
    m_isSavingAll = true;
    for (FilePage *open : pages()) {
        if (open->file().isDirty() && !open->file().save() && std::exchange(allSaved, false))
            m_tabs->setCurrentIndex(m_pages->indexOf(open));
    }
    m_isSavingAll = false;
    m_workspace.reload();
    return allSaved;
}

void EditorArea::discardAll()
{
    for (FilePage *open : pages())
        open->file().discard();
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

void EditorArea::close(FilePage *closing)
{
    const int index = m_pages->indexOf(closing);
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
        const OpenFile &file = page(index)->file();
        const QString name = names.count(names[index]) > 1 ? file.path().section('/', -2) : names[index];
        const bool needsAttention = file.problem() || file.conflict() != OpenFile::Conflict::None;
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
        for (const ProblemList::Entry &entry : m_workspace.problems().entries()) {
            if (entry.line() > 0 && identityOf(entry.file()) == identityOf(open->file().path()))
                marks.push_back({entry.line(), entry.error.message, entry.isWarning});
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
    remember();
    if (const QString path = current() ? current()->file().path() : QString();
        std::exchange(m_shownPath, path) != path)
        emit fileShown(path);
    emit moved();
}

void EditorArea::remember()
{
    if (m_owner.isEmpty())
        return;
    QStringList paths;
    for (FilePage *open : pages())
        paths.append(open->file().path());
    m_workspace.settings().setValue(tabsKey(m_owner, "files"), paths);
    m_workspace.settings().setValue(tabsKey(m_owner, "current"), paths.value(m_tabs->currentIndex()));
}

} // namespace es
