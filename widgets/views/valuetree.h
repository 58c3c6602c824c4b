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

    void keepOpen(const FieldPath &path) { m_openPaths.insert(QString::fromStdString(path)); }
    void hideMembers(std::vector<std::string> names) { m_model->hideMembers(std::move(names)); }

    /// For data in which little changes: whatever did is opened and scrolled to, for that turn.
    void revealChanges();
    /// What was open stays open.
    void setValues(SharedJson current, SharedJson previous);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

signals:
    /// By a right click, the Menu key or Enter.
    void menuWanted(const es::FieldPath &path, const QPoint &place);

protected:
    void contextMenuEvent(QContextMenuEvent *event) override;
    void drawRow(QPainter *painter, const QStyleOptionViewItem &option,
                 const QModelIndex &index) const override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    void askForMenu(const QModelIndex &index);
    void reopen(const QModelIndex &parent);
    /// Returns the last of the rows that it has brought to light.
    QModelIndex openChanges(const QModelIndex &parent);

    ValueTreeModel *m_model;
    QSet<QString> m_openPaths;
    bool m_revealsChanges = false;
};

} // namespace es
