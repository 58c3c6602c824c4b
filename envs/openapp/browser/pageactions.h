#pragma once

#include "context.h"

#include <QPointF>

namespace es::openapp {

/// What an agent does to the active page, by real input events. Each throws a PageFault that says why it
/// could not, and none waits for what follows. A `bid` may also be a CSS selector that starts with #, . or [.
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
