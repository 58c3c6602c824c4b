#include "webpage.h"

#include "core/base/text.h"
#include "core/episode/turn.h"

#include <QHash>
#include <QRegularExpression>

namespace es {
namespace {

using Takes = PageElement::Takes;

/// Reads a Python string literal off the front of `rest`, if there is one.
QString takePythonText(QStringView &rest)
{
    if (!rest.startsWith(u'\'') && !rest.startsWith(u'"'))
        return {};
    QString text;
    qsizetype at = 1;
    for (; at < rest.size() && rest[at] != rest[0]; ++at) {
        if (rest[at] != u'\\' || at + 1 == rest.size()) {
            text += rest[at];
            continue;
        }
        const QChar code = rest[++at];
        const qsizetype digits = code == u'x' ? 2 : code == u'u' ? 4 : code == u'U' ? 8 : 0;
        if (digits > 0) {
            const char32_t point = rest.mid(at + 1, digits).toUInt(nullptr, 16);
            text += QString::fromUcs4(&point, 1);
            at += digits;
        } else {
            text += code == u'n' ? u'\n' : code == u't' ? u'\t' : code == u'r' ? u'\r' : code.unicode();
        }
    }
    rest = rest.mid(std::min(at + 1, rest.size()));
    return text;
}

Takes takesByRole(const QString &role)
{
    static const QStringList clicked{"button",        "link",     "checkbox",          "radio",
                                     "switch",        "tab",      "menuitem",          "menuitemcheckbox",
                                     "menuitemradio", "treeitem", "DisclosureTriangle"};
    // A combobox turns out to be a select when its options follow.
    static const QStringList filled{"textbox", "searchbox", "spinbutton", "combobox",
                                    "Date",    "DateTime",  "InputTime"};
    return clicked.contains(role) ? Takes::Click : filled.contains(role) ? Takes::Fill : Takes::Nothing;
}

PageElement elementOfLine(QStringView rest)
{
    static const QRegularExpression start(R"(\A(?:\[(\w+)\] )?([\w-]*) ?)");
    PageElement element{rest.trimmed().toString()};
    while (element.depth < rest.size() && rest[element.depth] == u'\t')
        ++element.depth;
    const QRegularExpressionMatch match = start.match(element.line);
    element.bid = match.captured(1);
    element.role = match.captured(2);
    rest = QStringView(element.line).mid(match.capturedEnd());
    element.name = takePythonText(rest);
    if (const QStringView label = u" value="; rest.startsWith(label)) {
        rest = rest.mid(label.size());
        const bool isText = rest.startsWith(u'\'') || rest.startsWith(u'"');
        element.value = isText ? takePythonText(rest) : rest.toString().section(',', 0, 0);
    }
    if (!element.bid.isEmpty() && !rest.contains(u"disabled=True"))
        element.takes = takesByRole(element.role);
    return element;
}

void markSelectAbove(std::vector<PageElement> &elements, int option)
{
    for (int above = elements[option].parent; above >= 0; above = elements[above].parent) {
        PageElement &select = elements[above];
        if (select.role != "combobox" && select.role != "listbox")
            continue;
        if (!select.bid.isEmpty() && !select.line.contains("disabled=True"))
            select.takes = Takes::Option;
        return;
    }
}

void addBoxes(std::vector<PageElement> &elements, const Json &boxes)
{
    QHash<QString, PageElement *> byBid;
    for (PageElement &element : elements) {
        if (!element.bid.isEmpty())
            byBid.insert(element.bid, &element);
    }
    for (const Json &entry : boxes) {
        PageElement *element = byBid.value(textOf(member(entry, "bid")));
        const Json &box = member(entry, "box");
        if (!element || !box.is_array() || box.size() != 4)
            continue;
        constexpr double farthest = 1e6;
        const auto side = [&](int index) {
            return std::clamp(numberOf(box[index]).value_or(0), -farthest, farthest);
        };
        element->box = QRectF(side(0), side(1), side(2), side(3));
        const Json &takes = member(entry, "takes");
        element->takes = takes == "click"           ? Takes::Click
                         : takes == "fill"          ? Takes::Fill
                         : takes == "select_option" ? Takes::Option
                                                    : Takes::Nothing;
    }
}

/// Just past the last element below `index`.
int endOfBranch(const WebPage &page, int index)
{
    int end = index + 1;
    while (end < std::ssize(page.elements) && page.elements[end].depth > page.elements[index].depth)
        ++end;
    return end;
}

/// The names in the smallest branch around an element that has any but its own, such as its row in a list.
QStringList namesAround(const WebPage &page, int index)
{
    QStringList names;
    for (int above = page.elements[index].parent; above >= 0 && names.isEmpty();
         above = page.elements[above].parent) {
        for (int other = above, end = endOfBranch(page, above); other < end; ++other) {
            const QString &name = page.elements[other].name;
            if (!name.isEmpty() && name != page.elements[index].name)
                names.append(name);
        }
    }
    return names;
}

std::vector<int> lookalikesOf(const PageElement &element, const WebPage &page)
{
    std::vector<int> found;
    for (int index = 0; index < std::ssize(page.elements); ++index) {
        if (page.elements[index].role == element.role && page.elements[index].name == element.name)
            found.push_back(index);
    }
    return found;
}

/// Children come after their parents, and what is drawn on top mostly after what it covers.
int lastAt(const WebPage &page, const QPointF &point, bool mustTakeAction)
{
    for (auto index = static_cast<int>(page.elements.size()) - 1; index >= 0; --index) {
        const PageElement &element = page.elements[index];
        if (element.box.contains(point) && (!mustTakeAction || element.takes != Takes::Nothing))
            return index;
    }
    return -1;
}

} // namespace

QString PageElement::caption() const
{
    constexpr qsizetype longest = 60;
    return name.isEmpty() ? role : compose("%1 \"%2\"", role, shortened(name.simplified(), longest));
}

WebPage WebPage::ofTree(const Json &observation)
{
    WebPage page;
    const QString tree = textOf(member(observation, "axtree_txt"));
    for (const QStringView line : tree.tokenize(u'\n', Qt::SkipEmptyParts)) {
        const auto index = static_cast<int>(page.elements.size());
        if (index == mostElements)
            break;
        PageElement element = elementOfLine(line);
        // These repeat their parent's text, line by line.
        if (element.role == "InlineTextBox")
            continue;
        element.parent = index - 1;
        while (element.parent >= 0 && page.elements[element.parent].depth >= element.depth)
            element.parent = page.elements[element.parent].parent;
        page.elements.push_back(std::move(element));
        if (page.elements.back().role == "option")
            markSelectAbove(page.elements, index);
    }
    const Json &task = member(observation, "task_info");
    page.goal = textOf(member(hasMember(task, "goal") ? task : observation, "goal"));
    return page;
}

WebPage WebPage::of(const Json &observation)
{
    constexpr qsizetype mostTabs = 50;
    WebPage page = ofTree(observation);
    addBoxes(page.elements, member(member(observation, "metadata"), "elements"));
    page.url = textOf(member(observation, "url"));
    for (const Json &tab : member(observation, "open_pages_urls")) {
        if (page.tabs.size() < mostTabs)
            page.tabs.append(textOf(tab));
    }
    if (page.tabs.isEmpty())
        page.tabs.append(page.url);
    page.activeTab =
        static_cast<int>(std::clamp(numberOf(member(observation, "active_page_index")).value_or(0), 0.0,
                                    static_cast<double>(page.tabs.size() - 1)));
    page.status = textOf(member(member(observation, "task_info"), "status"));
    page.reason = textOf(member(member(observation, "task_info"), "reason"));
    page.error = pageErrorOf(observation);
    return page;
}

int WebPage::withBid(const QString &bid) const
{
    const auto found = std::ranges::find(elements, bid, &PageElement::bid);
    return bid.isEmpty() || found == elements.end() ? -1 : static_cast<int>(found - elements.begin());
}

int WebPage::targetAt(const QPointF &point) const
{
    return lastAt(*this, point, true);
}

int WebPage::elementAt(const QPointF &point) const
{
    const int target = targetAt(point);
    return target >= 0 ? target : lastAt(*this, point, false);
}

QStringList WebPage::optionsOf(int select) const
{
    QStringList options;
    for (int index = select + 1, end = endOfBranch(*this, select); index < end; ++index) {
        if (elements[index].role == "option" && !elements[index].line.contains("disabled=True"))
            options.append(elements[index].name);
    }
    return options;
}

int WebPage::fieldAfter(int index) const
{
    const auto found =
        std::ranges::find(elements.begin() + index + 1, elements.end(), Takes::Fill, &PageElement::takes);
    return found == elements.end() ? -1 : static_cast<int>(found - elements.begin());
}

int WebPage::counterpartOf(const WebPage &earlier, int index) const
{
    constexpr std::size_t mostCompared = 200;
    if (index < 0)
        return -1;
    const std::vector<int> before = lookalikesOf(earlier.elements[index], earlier);
    std::vector<int> now = lookalikesOf(earlier.elements[index], *this);
    if (now.empty() || (before.size() == 1 && now.size() == 1))
        return now.empty() ? -1 : now.front();
    // One of many "Delete" buttons is known by its row.
    const QStringList around = namesAround(earlier, index);
    const auto isElsewhere = [&](int other) { return namesAround(*this, other) != around; };
    if (now.size() == before.size()) {
        const int inSamePlace = now[std::ranges::find(before, index) - before.begin()];
        if (!isElsewhere(inSamePlace))
            return inSamePlace;
    }
    if (now.size() > mostCompared)
        return -1;
    std::erase_if(now, isElsewhere);
    return now.size() == 1 ? now.front() : -1;
}

QString pageErrorOf(const Json &observation)
{
    // BrowserGym's own environment has a flag there, and the reason beside it.
    const Json &error = member(observation, "last_action_error");
    return textOf(error == true ? member(observation, "error") : error);
}

} // namespace es
