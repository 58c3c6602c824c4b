#include "pageview.h"

#include "axtree.h"
#include "faults.h"
#include "page.h"
#include "settling.h"

namespace es::openapp {
namespace {

PageView readPage(Context &context, bool withPicture)
{
    const Page page(context);
    const Json world = page.enter().take();
    // All are sent before any is awaited, so that one reply is parsed while the next is made.
    Reply html = page.ask(world, "markAndSerialize");
    Reply snapshot = page.send("DOMSnapshot.captureSnapshot", {{"computedStyles", Json::array()}});
    Reply mainTree = page.send("Accessibility.getFullAXTree");
    std::optional<Reply> picture;
    if (withPicture)
        picture = page.send("Page.captureScreenshot", {{"format", "png"}, {"optimizeForSpeed", true}});

    PageView view{.html = stringOf(Page::valueOf(std::move(html)))};
    AxForest forest(snapshot.take());
    forest.trees[page.tab().target] = std::move(mainTree.take()["nodes"]);
    for (const auto &[owner, frame] : forest.frames)
        forest.trees[frame] =
            std::move(page.send("Accessibility.getFullAXTree", {{"frameId", frame}}).take()["nodes"]);
    const AxText flat = flatten(forest, page.tab().target);
    view.tree = flat.text;
    if (picture) {
        view.elements = Page::valueOf(page.ask(world, "locate", Json::array({jsonList(flat.bids)})));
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
