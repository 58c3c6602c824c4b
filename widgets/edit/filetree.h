#pragma once

#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"

#include <QFileSystemModel>
#include <QSortFilterProxyModel>

namespace es {

/// The project's files, without those that tools generate.
class FileTree : public QWidget
{
    Q_OBJECT

public:
    FileTree(Commands &commands, QWidget *mode);

    /// An empty `root` shows no files.
    void setRoot(const QString &root);
    void select(const QString &path);
    void takeFocus() { m_view->setFocus(); }

signals:
    void chosen(const QString &path, bool takesFocus);
    void renamed(const QString &from, const QString &to);
    void trashed(const QString &path);

private:
    /// Empty if nothing is selected.
    QString currentPath() const;
    void create(bool isFolder);
    void rename();
    void trash();
    void enableActions();

    QString m_root;
    /// Created only when the first root is set, since it starts a thread.
    QFileSystemModel *m_files = nullptr;
    QSortFilterProxyModel *m_shown;
    QTreeView *m_view;
    Notice *m_notice;
    QList<QAction *> m_actions;
};

} // namespace es
