#pragma once

#include "context.h"

#include <QPointF>

namespace es::openapp {

/// The text of a file in `scripts`.
std::string pageScript(const QString &name);

/// The document that a context's active tab shows, with its frames of the same origin. Each frame of another
/// origin is a Page of its own. It is for one use: a navigation ends it.
class Page
{
public:
    explicit Page(Context &context);

    const Tab &tab() const { return m_tab; }
    Reply send(std::string_view method, Json params = Json::object()) const;

    /// Creates an isolated world for our script, which the page's own scripts can neither see nor change.
    Reply enter() const;
    /// Calls a function of agent.js in `world`, with `arguments` as data.
    Reply ask(const Json &world, std::string_view function, const Json &arguments = Json::array()) const;
    /// Returns the result of an ask(). An exception in the script becomes a PageFault.
    static Json valueOf(Reply reply);
    /// Calls a function of agent.js and waits for its result, by combining enter(), ask() and valueOf().
    Json call(std::string_view function, const Json &arguments = Json::array());
    /// Returns the isolated world, which stays valid as long as the document.
    const Json &world();

    /// Returns the Page for a frame of another origin.
    Page inside(const Json &frameBid);
    /// This page, or the frame of another origin that has the element.
    Page holderOf(const QString &bid);
    /// Where the document starts in the tab's viewport.
    QPointF origin() const;

private:
    Reply run(const Json &world, std::string_view function, const Json &arguments, bool byValue) const;

    Browser &m_browser;
    Tab m_tab;
    std::string m_frame;
    /// The backend id of the frame's element, or null.
    Json m_owner;
    Json m_world;
};

} // namespace es::openapp
