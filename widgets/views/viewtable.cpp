#include "viewtable.h"

#include "boardview.h"
#include "chessview.h"
#include "documentview.h"
#include "imageview.h"
#include "jsonview.h"
#include "mapview.h"
#include "recordsview.h"
#include "sentrequestview.h"
#include "summaryview.h"
#include "transcriptview.h"
#include "vectorview.h"
#include "webpageview.h"

#include "core/base/text.h"
#include "core/shapes/picture.h"

namespace es {
namespace {

struct ViewRow
{
    ViewMaker make;
    ViewType type;
};

template<typename Widget>
TurnView *makeView(Timeline &timeline)
{
    return new Widget(timeline);
}

/// The best first: a turn opens in the earliest that it has, and every turn has the summary.
const std::vector<ViewRow> &viewRows()
{
    using enum ViewType::Genre;
    using enum ViewType::Holds;
    static const std::vector<ViewRow> rows{
        {makeView<WebPageView>, {viewkind::page, "Page", Scene}},
        {makeView<MapView>, {viewkind::grid, "Grid", Scene}},
        {makeView<MapView>, {viewkind::visits, "Visits", Scene}},
        {makeView<ChessView>, {viewkind::chess, "Chess board", Picture, OfText, looksLikeChess}},
        {makeView<ImageView>,
         {viewkind::image, "Image", Picture, OfText | OfList | OfNull, looksLikePicture}},
        {makeView<BoardView>, {viewkind::board, "Board", Picture, OfText | OfList | OfNull, looksLikeBoard}},
        {makeView<MapView>, {viewkind::position, "Position", Picture, OfList | OfObject, looksLikePosition}},
        {makeView<TranscriptView>, {viewkind::transcript, "Transcript"}},
        {makeView<SentRequestView>, {viewkind::sent, "As sent to the model"}},
        {makeView<DocumentView>, {viewkind::chat, "Chat", Data, OfList, looksLikeChat}},
        {makeView<DocumentView>,
         {viewkind::terminal, "Terminal", Data, OfText | OfObject, looksLikeTerminal}},
        {makeView<DocumentView>, {viewkind::toolResult, "Tool result", Data, 0, looksLikeToolResult}},
        {makeView<SummaryView>, {viewkind::summary, "Summary"}},
        {makeView<DocumentView>, {viewkind::markdown, "Markdown", Data, OfText | OfNull, looksLikeMarkdown}},
        {makeView<DocumentView>, {viewkind::code, "Code", Data, OfText | OfNull, looksLikeCode}},
        {makeView<DocumentView>, {"text", "Text", Data, OfText | OfNull | OfScalar}},
        {makeView<RecordsView>,
         {viewkind::table, "Table", Data, OfList | OfObject | OfNull, looksLikeRecords}},
        {makeView<VectorView>, {viewkind::vector, "Plot", Data, OfList | OfObject | OfNull, looksLikeVector}},
        {makeView<JsonView>, {viewkind::rawJson, "JSON", Data, OfText | OfList | OfObject | OfNull}},
    };
    return rows;
}

} // namespace

const ViewCatalogue &viewCatalogue()
{
    static const ViewCatalogue catalogue(mapped<std::vector<ViewType>>(viewRows(), &ViewRow::type));
    return catalogue;
}

ViewMaker viewMakerFor(const std::string &kind)
{
    return std::ranges::find(viewRows(), kind, [](const ViewRow &row) { return row.type.kind; })->make;
}

} // namespace es
