#include "taborder.h"

#include <QLayout>
#include <QScrollArea>
#include <QSplitter>

namespace es::ui {
namespace {

void collectTabStops(QWidget *widget, QWidgetList &stops);

void collectTabStops(const QLayout *layout, QWidgetList &stops)
{
    for (int index = 0; layout && index < layout->count(); ++index) {
        if (QWidget *widget = layout->itemAt(index)->widget())
            collectTabStops(widget, stops);
        else
            collectTabStops(layout->itemAt(index)->layout(), stops);
    }
}

void collectTabStops(QWidget *widget, QWidgetList &stops)
{
    if ((widget->focusPolicy() & Qt::TabFocus) != 0) {
        stops.append(widget);
    } else if (const auto *area = qobject_cast<QScrollArea *>(widget)) {
        collectTabStops(area->widget(), stops);
    } else if (const auto *split = qobject_cast<QSplitter *>(widget)) {
        for (int index = 0; index < split->count(); ++index)
            collectTabStops(split->widget(index), stops);
    } else {
        collectTabStops(widget->layout(), stops);
    }
}

} // namespace

QWidgetList tabStopsOf(QWidget *root)
{
    QWidgetList stops;
    collectTabStops(root, stops);
    return stops;
}

void orderTabs(QWidget *root)
{
    const QWidgetList stops = tabStopsOf(root);
    for (qsizetype index = 1; index < stops.size(); ++index)
        QWidget::setTabOrder(stops[index - 1], stops[index]);
}

} // namespace es::ui
