#include "viewtable.h"

#include "boardview.h"
#include "chessview.h"
#include "documentview.h"
#include "drawingview.h"
#include "imageview.h"
#include "jsonview.h"
#include "levelview.h"
#include "mapview.h"
#include "recordsview.h"
#include "sentrequestview.h"
#include "summaryview.h"
#include "transcriptview.h"
#include "vectorview.h"
#include "webpageview.h"

namespace es {
namespace {

template<typename Widget>
TurnView *makeView(Timeline &timeline)
{
    return new Widget(timeline);
}

} // namespace

ViewMaker viewMakerFor(const std::string &kind)
{
    static const std::vector<ViewMaker> makers{
#define ES_VIEW(widget, ...) makeView<widget>,
#include "core/shapes/views.def"
#undef ES_VIEW
    };
    return makers.at(viewCatalogue().indexOf(kind));
}

} // namespace es
