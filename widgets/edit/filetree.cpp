#include "filetree.h"

#include "core/edit/projectfiles.h"
#include "widgets/controls/dialogs.h"

#include <QHeaderView>
#include <QShortcut>

namespace es {
namespace {

class ShownFiles : public QSortFilterProxyModel
{
public:
    using QSortFilterProxyModel::QSortFilterProxyModel;

    QVariant data(const QModelIndex &index, int role) const override
    {
        if (role == ui::ToneRole)
            return static_cast<int>(index.data().toString().startsWith('.') ? ui::Tone::Quiet
                                                                            : ui::Tone::Normal);
        if (role == Qt::ToolTipRole)
            return ui::plainToolTip(index.data().toString());
        return role == Qt::DecorationRole ? QVariant() : QSortFilterProxyModel::data(index, role);
    }

protected:
    bool filterAcceptsRow(int row, const QModelIndex &parent) const override
    {
        const auto *files = qobject_cast<const QFileSystemModel *>(sourceModel());
        const QString path = files->filePath(files->index(row, 0, parent));
        return !path.startsWith(files->rootPath() + '/') || isShownInProject(path);
    }

    bool lessThan(const QModelIndex &left, const QModelIndex &right) const override
    {
        const auto *files = qobject_cast<const QFileSystemModel *>(sourceModel());
        const auto rank = [files](const QModelIndex &index) {
            return std::pair(!files->isDir(index), files->fileName(index).toLower());
        };
        return rank(left) < rank(right);
    }

    bool filterAcceptsColumn(int column, const QModelIndex & /*parent*/) const override
    {
        return column == 0;
    }
};

} // namespace

FileTree::FileTree(Commands &commands, QWidget *mode)
    : m_shown(new ShownFiles(this)), m_view(new QTreeView), m_notice(new Notice(tr("Files problem")))
{
    ui::styleRows(m_view, tr("Files"));
    m_view->setRootIsDecorated(true);
    m_view->setIndentation(theme::margin);
    m_view->setTextElideMode(Qt::ElideMiddle);
    m_view->setFocusPolicy(Qt::StrongFocus);
    m_view->setExpandsOnDoubleClick(false);
    m_view->header()->setStretchLastSection(true);
    m_view->setModel(m_shown);
    m_actions = {commands.add(mode, CommandGroup::Files, tr("New file…"), QKeySequence("Ctrl+Alt+N"),
                              [this] { create(false); }),
                 commands.add(mode, CommandGroup::Files, tr("New folder…"), {}, [this] { create(true); }),
                 commands.add(mode, CommandGroup::Files, tr("Rename the selected file…"), Qt::Key_F2,
                              [this] { rename(); }),
                 commands.add(mode, CommandGroup::Files, tr("Move the selected file to the trash"), {},
                              [this] { trash(); })};
    m_view->addActions(m_actions);
    m_view->setContextMenuPolicy(Qt::ActionsContextMenu);
    // Delete is for the tree alone, while the command works from anywhere.
    auto *deleteKey = new QShortcut(QKeySequence::Delete, m_view);
    deleteKey->setContext(Qt::WidgetShortcut);
    // It asks, since a click leaves the keyboard here while the file's text is on show.
    connect(deleteKey, &QShortcut::activated, this, [this] {
        if (!currentPath().isEmpty())
            ui::askToChoose(this, tr("Move to the trash"), ui::placeWithin(currentPath(), m_root),
                            {{tr("Move to the trash"), [this] { m_actions.last()->trigger(); }}});
    });

    QHBoxLayout *header = ui::row(
        {ui::heading(tr("Files")), ui::menuButton(tr("File"), tr("New, rename, move to the trash"),
                                                  [this](QMenu &menu) { menu.addActions(m_actions); })});
    header->setStretch(0, 1);
    header->setContentsMargins(theme::gap, 0, 0, 0);
    QVBoxLayout *column = ui::panel(this, "panel", QMargins() + theme::gap, theme::unit);
    ui::add(column, {header, m_notice, ui::growing(m_view)});

    const auto choose = [this](const QModelIndex &index, bool takesFocus) {
        m_notice->hide();
        if (QFileInfo(currentPath()).isDir())
            m_view->setExpanded(index, !m_view->isExpanded(index));
        else
            emit chosen(currentPath(), takesFocus);
    };
    connect(m_view, &QTreeView::clicked, this, [choose](const QModelIndex &index) { choose(index, false); });
    connect(m_view, &QTreeView::activated, this, [choose](const QModelIndex &index) { choose(index, true); });
    connect(m_view->selectionModel(), &QItemSelectionModel::currentChanged, this, &FileTree::enableActions);
    enableActions();
}

void FileTree::setRoot(const QString &root)
{
    m_root = root;
    m_notice->hide();
    m_shown->setSourceModel(nullptr);
    delete std::exchange(m_files, nullptr);
    if (!root.isEmpty()) {
        m_files = new QFileSystemModel(this);
        m_files->setFilter(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
        const QModelIndex top = m_files->setRootPath(root);
        m_shown->setSourceModel(m_files);
        m_shown->sort(0);
        m_view->setRootIndex(m_shown->mapFromSource(top));
    }
    enableActions();
}

void FileTree::select(const QString &path)
{
    if (m_files && path.startsWith(m_root + '/'))
        m_view->setCurrentIndex(m_shown->mapFromSource(m_files->index(path)));
}

QString FileTree::currentPath() const
{
    const QString path =
        m_files ? m_files->filePath(m_shown->mapToSource(m_view->currentIndex())) : QString();
    return path.startsWith(m_root + '/') ? path : QString();
}

void FileTree::create(bool isFolder)
{
    const QFileInfo selected(currentPath());
    const QString folder = currentPath().isEmpty() ? m_root
                           : selected.isDir()      ? selected.filePath()
                                                   : selected.path();
    ui::askForText(this,
                   {isFolder ? tr("New folder") : tr("New file"),
                    tr("In %1").arg(QFileInfo(m_root).dir().relativeFilePath(folder)),
                    tr("File name"),
                    {},
                    tr("Create")},
                   [this, folder, isFolder](const QString &name) {
                       return createEntry(m_root, folder, name, isFolder).map([&](const QString &path) {
                           select(path);
                           if (!isFolder)
                               emit chosen(path, true);
                       });
                   });
}

void FileTree::rename()
{
    const QString path = currentPath();
    ui::askForText(this,
                   {tr("Rename"), tr("A name with a folder in it moves the file."), tr("File name"),
                    path.section('/', -1), tr("Rename")},
                   [this, path](const QString &name) {
                       return renameEntry(m_root, path, name).map([&](const QString &moved) {
                           emit renamed(path, moved);
                           select(moved);
                       });
                   });
}

void FileTree::trash()
{
    const QString path = currentPath();
    if (const Result<> moved = trashEntry(path); !moved)
        return m_notice->display(moved.error());
    m_notice->display(ui::Tone::Quiet, tr("%1 is in the trash.").arg(path.section('/', -1)));
    emit trashed(path);
}

void FileTree::enableActions()
{
    for (qsizetype index = 0; index < m_actions.size(); ++index)
        m_actions[index]->setEnabled(index < 2 ? !m_root.isEmpty() : !currentPath().isEmpty());
}

} // namespace es
