#pragma once

#include "context.h"

namespace es::openapp {

/// The text of a file in `scripts`.
std::string pageScript(const QString &name);

/// The document that a context's active tab shows. It is for one use: a navigation ends it.
class Page
{
public:
    explicit Page(Context &context) : m_browser(context.browser()), m_tab(context.activeTab()) {}

    const Tab &tab() const { return m_tab; }
    Reply send(std::string_view method, Json params = Json::object()) const;

    /// Makes a world for our script, which the page's own scripts can neither see nor change.
    Reply enter() const;
    /// Calls a function of agent.js in that world, with `arguments` as data.
    Reply ask(const Json &world, std::string_view function, const Json &arguments = Json::array()) const;
    /// What the function returned. What it threw becomes a PageFault.
    static Json valueOf(Reply reply);
    /// All three of the above.
    Json call(std::string_view function, const Json &arguments = Json::array());

private:
    Browser &m_browser;
    Tab m_tab;
    Json m_world;
};

} // namespace es::openapp
