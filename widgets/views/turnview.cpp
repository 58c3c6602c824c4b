#include "turnview.h"

#include "boardview.h"
#include "chessview.h"
#include "documentview.h"
#include "imageview.h"
#include "mapview.h"
#include "recordsview.h"
#include "summaryview.h"
#include "vectorview.h"
#include "webpageview.h"

#include "widgets/controls/controls.h"

#include <QPainter>

namespace es {

ViewKind TurnView::familyOf(ViewKind kind)
{
    using enum ViewKind;
    if (kind == Visits || kind == Position)
        return Grid;
    return kind == Chat || kind == Terminal || kind == ToolResult || kind == Markdown || kind == Code ? Text
                                                                                                      : kind;
}

TurnView *TurnView::create(ViewKind kind, Timeline &timeline)
{
    switch (familyOf(kind)) {
    case ViewKind::WebPage:
        return new WebPageView(timeline);
    case ViewKind::Grid:
        return new MapView(timeline);
    case ViewKind::Chess:
        return new ChessView(timeline);
    case ViewKind::Image:
        return new ImageView(timeline);
    case ViewKind::Board:
        return new BoardView(timeline);
    case ViewKind::Summary:
        return new SummaryView(timeline);
    case ViewKind::Text:
        return new DocumentView(timeline);
    case ViewKind::Table:
        return new RecordsView(timeline);
    case ViewKind::Vector:
        return new VectorView(timeline);
    default:
        return new JsonView(timeline);
    }
}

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
