#pragma once

#include "context.h"

#include <QPointF>

namespace es::openapp {

/// Performs an agent's actions on the active page with real input events. Each throws a PageFault on failure,
/// and none waits for the effects. A `bid` may also be a CSS selector that starts with #, . or [.
class PageActions
{
public:
    explicit PageActions(Context &context) : m_context(context) {}

    void click(const QString &bid);
    void fill(const QString &bid, const QString &text);
    void selectOption(const QString &bid, const QString &value);
    void goTo(const QString &url);
    void scroll(const QString &direction);
    void sendKeys(const QString &text);

private:
    void clickAt(const class Page &page, const Json &point);

    Context &m_context;
    QPointF m_pointer{viewportWidth / 2.0, viewportHeight / 2.0};
};

} // namespace es::openapp
