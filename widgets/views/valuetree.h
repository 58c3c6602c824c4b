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
    explicit ValueTree(const QString &name, QWidget *parent = nullptr);

    /// What was open stays open.
    void setValues(SharedJson current, SharedJson previous);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void drawRow(QPainter *painter, const QStyleOptionViewItem &option,
                 const QModelIndex &index) const override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    void reopen(const QModelIndex &parent);

    ValueTreeModel *m_model;
    QSet<QString> m_openPaths;
};

} // namespace es
