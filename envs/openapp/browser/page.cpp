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

Reply Page::send(std::string_view method, Json params) const
{
    return m_browser.send(method, std::move(params), m_tab.session);
}

Reply Page::enter() const
{
    // The protocol spells it so.
    return send("Page.createIsolatedWorld",
                {{"frameId", m_tab.target}, {"worldName", "envstudio"}, {"grantUniveralAccess", true}});
}

Reply Page::ask(const Json &world, std::string_view function, const Json &arguments) const
{
    static const std::string declaration =
        "(name, given) => {" + pageScript("agent.js") + "return makeAgent()[name](...given);}";
    return send("Runtime.callFunctionOn",
                {{"executionContextId", member(world, "executionContextId")},
                 {"functionDeclaration", declaration},
                 {"arguments", Json::array({{{"value", function}}, {{"value", arguments}}})},
                 {"returnByValue", true},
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
    if (m_world.is_null())
        m_world = enter().take();
    return valueOf(ask(m_world, function, arguments));
}

} // namespace es::openapp
