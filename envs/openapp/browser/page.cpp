#include "page.h"

#include "faults.h"

#include "core/base/files.h"

// Q_INIT_RESOURCE cannot be used inside a namespace.
static void linkPageScripts()
{
    Q_INIT_RESOURCE(pagescripts);
}

namespace es::openapp {

std::string pageScript(const QString &name)
{
    [[maybe_unused]] static const bool linked = (linkPageScripts(), true);
    return readFile(":/pagescripts/" + name).value().toStdString();
}

Page::Page(Context &context) : m_browser(context.browser()), m_tab(context.activeTab()), m_frame(m_tab.target)
{
}

Reply Page::send(std::string_view method, Json params) const
{
    return m_browser.send(method, std::move(params), m_tab.session);
}

Reply Page::enter() const
{
    return send("Page.createIsolatedWorld", {{"frameId", m_frame}, {"worldName", "envstudio"}});
}

Reply Page::ask(const Json &world, std::string_view function, const Json &arguments) const
{
    return run(world, function, arguments, true);
}

Reply Page::run(const Json &world, std::string_view function, const Json &arguments, bool byValue) const
{
    static const std::string declaration =
        "(name, given) => {" + pageScript("agent.js") + "return makeAgent()[name](...given);}";
    return send("Runtime.callFunctionOn",
                {{"executionContextId", member(world, "executionContextId")},
                 {"functionDeclaration", declaration},
                 {"arguments", Json::array({{{"value", function}}, {{"value", arguments}}})},
                 {"returnByValue", byValue},
                 {"awaitPromise", true}});
}

Json Page::valueOf(Reply reply)
{
    Json answer = reply.take();
    if (hasMember(answer, "exceptionDetails")) {
        const Json &thrown = member(member(answer, "exceptionDetails"), "exception");
        throw PageFault(textOf(member(thrown, hasMember(thrown, "value") ? "value" : "description")));
    }
    return std::move(answer["result"]["value"]);
}

Json Page::call(std::string_view function, const Json &arguments)
{
    return valueOf(ask(world(), function, arguments));
}

const Json &Page::world()
{
    if (m_world.is_null())
        m_world = enter().take();
    return m_world;
}

Page Page::inside(const Json &frameBid)
{
    const Json element = run(world(), "find", Json::array({frameBid}), false).take();
    const Json described =
        send("DOM.describeNode", {{"objectId", member(member(element, "result"), "objectId")}}).take();
    Page frame = *this;
    frame.m_frame = stringOf(member(member(described, "node"), "frameId"));
    frame.m_owner = member(member(described, "node"), "backendNodeId");
    frame.m_world = nullptr;
    return frame;
}

Page Page::holderOf(const QString &bid)
{
    // Only a bid in a frame has letters.
    if (std::ranges::none_of(bid, [](QChar character) { return character.isLetter(); }))
        return *this;
    const Json frameBid = call("foreignFrameAround", jsonList({bid}));
    return frameBid.is_null() ? *this : inside(frameBid).holderOf(bid);
}

QPointF Page::origin() const
{
    if (m_owner.is_null())
        return {};
    const Json box = send("DOM.getBoxModel", {{"backendNodeId", m_owner}}).take();
    const Json &corners = member(member(box, "model"), "content");
    return {corners.at(0).get<double>(), corners.at(1).get<double>()};
}

} // namespace es::openapp
