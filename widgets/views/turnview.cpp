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

namespace {

template<typename Widget>
TurnView *makeView(Timeline &timeline)
{
    return new Widget(timeline);
}

} // namespace

TurnView::Maker TurnView::makerFor(ViewKind kind)
{
    using enum ViewKind;
    static const std::map<ViewKind, Maker> makers{
        {WebPage, makeView<WebPageView>},   {Grid, makeView<MapView>},
        {Visits, makeView<MapView>},        {Chess, makeView<ChessView>},
        {Image, makeView<ImageView>},       {Board, makeView<BoardView>},
        {Position, makeView<MapView>},      {Chat, makeView<DocumentView>},
        {Terminal, makeView<DocumentView>}, {ToolResult, makeView<DocumentView>},
        {Summary, makeView<SummaryView>},   {Markdown, makeView<DocumentView>},
        {Code, makeView<DocumentView>},     {Text, makeView<DocumentView>},
        {Table, makeView<RecordsView>},     {Vector, makeView<VectorView>},
    };
    return makers.contains(kind) ? makers.at(kind) : makeView<JsonView>;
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
