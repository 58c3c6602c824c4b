#include "pageview.h"

#include "axtree.h"
#include "faults.h"
#include "page.h"
#include "settling.h"

namespace es::openapp {
namespace {

/// Gives bids to what these frames of other origins show, and to the like frames in them.
std::vector<Page> markForeignFrames(Page &page, const Json &frameBids)
{
    std::vector<Page> frames;
    for (const Json &bid : frameBids) {
        Page frame = page.inside(bid);
        const Json deeper = frame.call("markFrom", Json::array({bid}));
        for (Page &inner : markForeignFrames(frame, deeper))
            frames.push_back(std::move(inner));
        frames.push_back(std::move(frame));
    }
    return frames;
}

Json locateIn(std::vector<Page> &pages, const QStringList &bids)
{
    Json elements = Json::array();
    for (Page &page : pages) {
        const QPointF origin = page.origin();
        const Json seen{
            {"x", origin.x()}, {"y", origin.y()}, {"width", viewportWidth}, {"height", viewportHeight}};
        for (Json &element : page.call("locate", Json::array({jsonList(bids), seen})))
            elements.push_back(std::move(element));
    }
    return elements;
}

PageView readPage(Context &context, bool withPicture)
{
    Page page(context);
    const auto takeSnapshot = [&] {
        return page.send("DOMSnapshot.captureSnapshot", {{"computedStyles", Json::array()}});
    };
    // All are sent before any is awaited, so that one reply is parsed while the next is made.
    Reply marking = page.ask(page.world(), "markAndSerialize");
    Reply snapshot = takeSnapshot();
    Reply mainTree = page.send("Accessibility.getFullAXTree");
    std::optional<Reply> picture;
    if (withPicture)
        picture = page.send("Page.captureScreenshot", {{"format", "png"}, {"optimizeForSpeed", true}});

    const Json marked = Page::valueOf(std::move(marking));
    PageView view{.html = stringOf(member(marked, "html"))};
    std::vector<Page> pages = markForeignFrames(page, member(marked, "foreignFrames"));
    AxForest forest(pages.empty() ? snapshot.take() : takeSnapshot().take());
    pages.push_back(page);
    forest.trees[page.tab().target] = std::move(mainTree.take()["nodes"]);
    for (const auto &[owner, frame] : forest.frames)
        forest.trees[frame] =
            std::move(page.send("Accessibility.getFullAXTree", {{"frameId", frame}}).take()["nodes"]);
    const AxText flat = flatten(forest, page.tab().target);
    view.tree = flat.text;
    if (picture) {
        view.elements = locateIn(pages, flat.bids);
        view.picture = std::move(picture->take()["data"]);
    }
    view.urls = context.urls();
    if (const Tab now = context.activeTab(); now.session != page.tab().session || now.url != page.tab().url)
        throw PageFault("It goes from one address to the next.");
    return view;
}

} // namespace

PageView PageView::of(Context &context, bool withPicture)
{
    constexpr int mostTries = 5;
    for (int tries = 1;; ++tries) {
        try {
            return readPage(context, withPicture);
        } catch (const PageFault &fault) {
            if (tries == mostTries)
                throw PageFault(QString("The page cannot be read. ") + fault.what());
            // It has gone on by itself, or a frame of it has.
            settle(context);
        }
    }
}

} // namespace es::openapp
