#pragma once

#include "core/episode/profile.h"

#include <QRectF>
#include <QStringList>

namespace es {

/// One line of an accessibility tree in BrowserGym's format.
struct PageElement
{
    enum class Takes { Nothing, Click, Fill, Option };

    /// The line without its indentation.
    QString line;
    /// Empty for the root and for text.
    QString bid = {};
    QString role = {};
    QString name = {};
    QString value = {};
    int depth = 0;
    int parent = -1;
    Takes takes = Takes::Nothing;
    /// The bounds in screenshot pixels. Empty if the element is off screen, or the environment does not say.
    QRectF box = {};

    /// Returns the role and name, such as `button "Add"`.
    QString caption() const;
};

/// The content of a browser's observation, apart from its screenshot. Elements are identified by index, and
/// -1 means none.
struct WebPage
{
    static constexpr int mostElements = 5000;

    static WebPage of(const Json &observation);
    /// Reads only the tree, and infers actions from roles. A screenshot does not affect the result.
    static WebPage ofTree(const Json &observation);

    int withBid(const QString &bid) const;
    /// Returns the innermost element at `point` that accepts an action.
    int targetAt(const QPointF &point) const;
    /// Like targetAt(), but falls back to the innermost element of any kind.
    int elementAt(const QPointF &point) const;
    QStringList optionsOf(int select) const;
    /// The next element after `index` that takes text.
    int fieldAfter(int index) const;
    /// Finds the element that was `index` on an earlier page. Bids do not help: each page renumbers them.
    int counterpartOf(const WebPage &earlier, int index) const;

    std::vector<PageElement> elements = {};
    QString url = {};
    QStringList tabs = {};
    int activeTab = 0;
    QString goal = {};
    /// "open", "reached", "failed", or empty if the environment does not say.
    QString status = {};
    /// Why the task failed.
    QString reason = {};
    /// Why the last action failed.
    QString error = {};
};

/// Returns the last action's error, or an empty string if it worked.
QString pageErrorOf(const Json &observation);

} // namespace es
