#pragma once

#include "core/episode/profile.h"

#include <QRectF>
#include <QStringList>

namespace es {

/// One line of an accessibility tree in BrowserGym's format.
struct PageElement
{
    enum class Takes { Nothing, Click, Fill, Option };

    /// Without its indentation.
    QString line;
    /// Empty for the root and for text.
    QString bid = {};
    QString role = {};
    QString name = {};
    QString value = {};
    int depth = 0;
    int parent = -1;
    Takes takes = Takes::Nothing;
    /// In pixels of the picture. Empty if it is off the screen, or the environment does not say.
    QRectF box = {};

    /// `button "Add"`.
    QString caption() const;
};

/// What a browser's observation says, apart from its picture. Elements are named by their index, and -1 is
/// none.
struct WebPage
{
    static constexpr int mostElements = 5000;

    static WebPage of(const Json &observation);
    /// Only the tree, where roles say what takes which action. It is the same with and without a picture.
    static WebPage ofTree(const Json &observation);

    int withBid(const QString &bid) const;
    /// The innermost element there that takes an action.
    int targetAt(const QPointF &point) const;
    /// The same, or else the innermost of any kind.
    int elementAt(const QPointF &point) const;
    QStringList optionsOf(int select) const;
    /// The next element after `index` that takes text.
    int fieldAfter(int index) const;
    /// The element that was `index` on an earlier page. Bids cannot tell: each document counts them anew.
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

/// Empty if the last action worked.
QString pageErrorOf(const Json &observation);

} // namespace es
