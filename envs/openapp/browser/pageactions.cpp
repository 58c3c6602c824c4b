#include "pageactions.h"

#include "faults.h"
#include "keyboard.h"
#include "settling.h"

#include "core/base/text.h"

namespace es::openapp {
namespace {

constexpr qsizetype longestFill = 100'000;
constexpr qsizetype mostKeys = 2000;
constexpr qsizetype longestUrl = 8192;
// Less than a screen, so that no line is passed over.
constexpr int scrollDistance = 600;

void requireAtMost(qsizetype limit, const QString &text)
{
    if (text.size() > limit)
        throw PageFault(compose("It takes at most %1 characters, and got %2.", limit, text.size()));
}

/// An input that closes its own page has worked, though nothing is left to say so.
void evenIfItCloses(const std::function<void()> &input)
{
    try {
        input();
    } catch (const PageFault &) {
        return;
    }
}

} // namespace

void PageActions::clickAt(const Page &page, const Json &point)
{
    m_pointer = page.origin() + QPointF(member(point, "x").get<double>(), member(point, "y").get<double>());
    Json event{{"type", "mouseMoved"}, {"x", m_pointer.x()}, {"y", m_pointer.y()}};
    page.send("Input.dispatchMouseEvent", event);
    event.update({{"type", "mousePressed"}, {"button", "left"}, {"buttons", 1}, {"clickCount", 1}});
    page.send("Input.dispatchMouseEvent", event);
    event.update({{"type", "mouseReleased"}, {"buttons", 0}});
    evenIfItCloses([&] { page.send("Input.dispatchMouseEvent", event).take(); });
}

void PageActions::click(const QString &bid)
{
    Page page = Page(m_context).holderOf(bid);
    clickAt(page, page.call("aim", jsonList({bid})));
}

void PageActions::fill(const QString &bid, const QString &text)
{
    requireAtMost(longestFill, text);
    Page page = Page(m_context).holderOf(bid);
    const Json typed = page.call("prepareFill", jsonList({bid, text}));
    if (isEmptyText(typed))
        typeKeys(page, QChar(key::backspace));
    else if (typed.is_string())
        page.send("Input.insertText", {{"text", typed}}).take();
}

void PageActions::selectOption(const QString &bid, const QString &value)
{
    Page page = Page(m_context).holderOf(bid);
    const Json choice = page.call("prepareChoice", jsonList({bid, value}));
    if (hasMember(choice, "point"))
        clickAt(page, member(choice, "point"));
    // Keys in the open list change nothing until Enter, so the page sees one change and not one an option.
    if (const Json &position = member(choice, "position"); position.is_number()) {
        evenIfItCloses([&] {
            typeKeys(page, QChar(key::home) + QString(position.get<qsizetype>(), QChar(key::down))
                               + QChar(key::enter));
        });
    }
}

void PageActions::goTo(const QString &url)
{
    requireAtMost(longestUrl, url);
    const Page page(m_context);
    const QUrl resolved = m_context.reach().resolve(url, QUrl(page.tab().url));
    if (const QString reason = m_context.reach().refusalOf(resolved, true); !reason.isEmpty())
        throw PageFault(reason);
    Reply reply = page.send("Page.navigate", {{"url", resolved.toEncoded().toStdString()}});
    if (!reply.arrivesBy(Clock::now() + loadTime)) {
        page.send("Page.stopLoading").take();
        throw PageFault(compose("%1 did not answer within %2 s.", resolved.authority(), loadTime.count()));
    }
    const QString error = textOf(member(reply.take(), "errorText"));
    if (!m_context.refusal().isEmpty())
        throw PageFault(m_context.refusal());
    if (!error.isEmpty())
        throw PageFault(compose("%1 could not be opened: %2.", shortened(resolved.toString(), 200), error));
}

void PageActions::scroll(const QString &direction)
{
    const QString way = direction.trimmed().toLower();
    if (way != "up" && way != "down")
        throw PageFault(compose("direction should be up or down, not \"%1\".", shortened(direction, 40)));
    Page(m_context)
        .send("Input.dispatchMouseEvent", {{"type", "mouseWheel"},
                                           {"x", m_pointer.x()},
                                           {"y", m_pointer.y()},
                                           {"deltaX", 0},
                                           {"deltaY", way == "up" ? -scrollDistance : scrollDistance}})
        .take();
}

void PageActions::sendKeys(const QString &text)
{
    requireAtMost(mostKeys, text);
    const bool namesEnter = text.compare("enter", Qt::CaseInsensitive) == 0;
    evenIfItCloses([&] { typeKeys(Page(m_context), namesEnter ? QChar(key::enter) : text); });
}

} // namespace es::openapp
