#pragma once

#include "valuetreemodel.h"

#include <QSet>
#include <QTreeView>

namespace es {

/// An observation or state, with what the last step changed highlighted beside its old value.
class ValueTree : public QTreeView
{
    Q_OBJECT

public:
    /// `root` is the path of its values.
    ValueTree(const QString &name, const FieldPath &root);

    void setRoot(const FieldPath &root) { m_model->setRoot(root); }
    void keepOpen(const FieldPath &path) { m_openPaths.insert(QString::fromStdString(path)); }
    void hideMembers(std::vector<std::string> names) { m_model->hideMembers(std::move(names)); }

    /// Makes each turn expand and scroll to what changed. This suits data in which little changes.
    void revealChanges();
    /// Marks the visible row that is nearest above `path`.
    void pointAt(const FieldPath &path);
    /// Expanded rows stay expanded.
    void setValues(SharedJson current, SharedJson previous);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    /// `path` is empty once the pointer has left.
    void pointed(const es::FieldPath &path);
    void picked(const es::FieldPath &path);
    /// Emitted on a right click, the Menu key or Enter.
    void menuWanted(const es::FieldPath &path, const QPoint &place);

protected:
    void contextMenuEvent(QContextMenuEvent *event) override;
    void drawRow(QPainter *painter, const QStyleOptionViewItem &option,
                 const QModelIndex &index) const override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    void askForMenu(const QModelIndex &index);
    void reopen(const QModelIndex &parent);
    /// Expands the changed rows, and returns the last row revealed.
    QModelIndex openChanges(const QModelIndex &parent);

    ValueTreeModel *m_model;
    QSet<QString> m_openPaths;
    FieldPath m_pointedAt;
    bool m_revealsChanges = false;
};

} // namespace es
