#include "turnview.h"

#include "widgets/controls/controls.h"

#include <QPainter>

namespace es {

TurnView::TurnView(Timeline &timeline, const QString &name) : timeline(timeline)
{
    setAccessibleName(name);
}

void TurnView::paintAbsence(const QString &what)
{
    QPainter painter(this);
    painter.setPen(theme::colors().quiet);
    painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, what);
}

void TurnView::fillWith(QWidget *widget)
{
    if (!layout())
        setLayout(ui::row({}));
    layout()->addWidget(widget);
}

} // namespace es
