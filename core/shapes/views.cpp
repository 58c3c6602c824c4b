#include "views.h"

#include "board.h"
#include "chess.h"
#include "core/episode/webobservation.h"
#include "overview.h"
#include "picture.h"
#include "position.h"
#include "records.h"
#include "vectors.h"

namespace es {
namespace {

enum Holds : unsigned { OfText = 1, OfList = 2, OfObject = 4, OfNull = 8, OfScalar = 16 };

struct ViewType
{
    ViewKind kind;
    /// Stored in settings.
    const char *key;
    const char *name;
    /// The values for which a person may choose it.
    unsigned holds = 0;
    bool (*recognises)(const Field &) = nullptr;
};

/// Prose reads well enough in the summary, and a terminal shows its own texts.
template<Passage::Style style>
bool isTextIn(const Field &field)
{
    return !looksLikeTerminal(field.parent) && styleOfText(field) == style;
}

/// A field gets the first that recognises it.
constexpr auto viewTypes = std::to_array<ViewType>({
    {ViewKind::Chess, "chess", "Chess board", OfText,
     [](const Field &field) { return chessPositionOf(field.value).has_value(); }},
    {ViewKind::Image, "image", "Image", OfText | OfList | OfNull, looksLikePicture},
    {ViewKind::Board, "board", "Board", OfText | OfList | OfNull, looksLikeBoard},
    {ViewKind::ToolResult, "tool", "Tool result", 0,
     [](const Field &field) { return looksLikeToolResult(field.value); }},
    {ViewKind::Terminal, "terminal", "Terminal", OfText | OfObject,
     [](const Field &field) { return looksLikeTerminal(field.value); }},
    {ViewKind::Position, "position", "Position", OfList | OfObject, looksLikePosition},
    {ViewKind::Chat, "chat", "Chat", OfList, looksLikeChat},
    {ViewKind::Table, "table", "Table", OfList | OfObject | OfNull, looksLikeRecords},
    {ViewKind::Vector, "vector", "Plot", OfList | OfObject | OfNull, looksLikeVector},
    {ViewKind::Markdown, "markdown", "Markdown", OfText | OfNull, isTextIn<Passage::Style::Markdown>},
    {ViewKind::Code, "code", "Code", OfText | OfNull, isTextIn<Passage::Style::Code>},
    {ViewKind::Text, "text", "Text", OfText | OfNull | OfScalar},
    {ViewKind::RawJson, "json", "JSON", OfText | OfList | OfObject | OfNull},
    {ViewKind::WebPage, "page", "Page"},
    {ViewKind::Grid, "grid", "Grid"},
    {ViewKind::Visits, "visits", "Visits"},
    {ViewKind::Summary, "summary", "Summary"},
    {ViewKind::Hidden, "hidden", "No view"},
});
static_assert(viewTypes.size() == static_cast<std::size_t>(ViewKind::Hidden) + 1, "Each kind needs its row");

const ViewType &viewTypeOf(ViewKind kind)
{
    return *std::ranges::find(viewTypes, kind, &ViewType::kind);
}

std::optional<ViewKind> recognise(const Field &field)
{
    for (const ViewType &type : viewTypes) {
        if (type.recognises && type.recognises(field))
            return type.kind;
    }
    return std::nullopt;
}

bool isPictorial(ViewKind kind)
{
    return kind <= ViewKind::Position;
}

class ViewFinder
{
public:
    explicit ViewFinder(const ChosenViews &chosen) : m_chosen(chosen) {}

    std::vector<View> found;

    /// Inside a list or a tool's result, which have views of their own, only pictures are looked for.
    void search(const Field &field, const FieldPath &path, int depth, bool wantsOnlyImages = false)
    {
        constexpr int deepest = 4;
        --m_budget;
        if (field.value.is_object() && field.value.size() > mostNamedFields) {
            if (!m_chosen.contains(path))
                found.push_back({ViewKind::Table, path});
            return;
        }
        const std::optional<ViewKind> kind = m_chosen.contains(path) ? std::nullopt : recognise(field);
        if (kind && (!wantsOnlyImages || kind == ViewKind::Image))
            found.push_back({*kind, path});
        if (depth == deepest || (kind == ViewKind::Position && depth > 0))
            return;
        const Json &value = field.value;
        wantsOnlyImages =
            wantsOnlyImages || kind == ViewKind::Table || (kind == ViewKind::Vector && depth > 0);
        if (value.is_array() && !value.empty() && value.back().is_object())
            search({value.back(), value, field.name}, childPath(path, std::to_string(value.size() - 1)),
                   depth + 1, true);
        for (auto entry = value.begin(); value.is_object() && entry != value.end() && m_budget > 0; ++entry) {
            const Schema *schema = field.schema ? field.schema->shape().property(entry.key()) : nullptr;
            // A tool's result has its data three times over.
            const bool isCopy = entry.key() == "structured_content"
                                || (entry.key() == "content" && hasMember(value, "is_error"));
            if (entry->is_structured() || entry->is_string())
                search({*entry, value, entry.key(), schema}, childPath(path, entry.key()), depth + 1,
                       wantsOnlyImages || isCopy);
        }
    }

    bool has(ViewKind kind) const { return std::ranges::find(found, kind, &View::kind) != found.end(); }

private:
    const ChosenViews &m_chosen;
    int m_budget = 200;
};

/// Observation before state, since that is what the agent has.
int rankOf(const View &view, const Turn &turn, bool isProse)
{
    constexpr int ofState = 100;
    constexpr std::size_t longVector = 8;
    if (view.kind == ViewKind::RawJson && view.path.empty())
        return 2 * ofState;
    const bool leads =
        view.kind == ViewKind::Vector && !isProse
        && (turn.field(view.path).is_object()
            || turn.field(view.path).size() >= std::max(longVector, 2 * turn.observation().size()));
    const bool isAside = isAtOrBelow(view.path, "/observation/metadata")
                         || (isAtOrBelow(view.path, "/state") && view.kind > ViewKind::Visits
                             && (isProse || !isPictorial(view.kind)));
    return (isAside ? ofState : 0) + static_cast<int>(leads ? ViewKind::ToolResult : view.kind);
}

} // namespace

QString viewKey(ViewKind kind)
{
    return viewTypeOf(kind).key;
}

std::optional<ViewKind> viewKindFor(const QString &key)
{
    const auto *type = std::ranges::find_if(viewTypes, [&](const ViewType &one) { return key == one.key; });
    return type == viewTypes.end() ? std::nullopt : std::optional(type->kind);
}

QString viewName(ViewKind kind)
{
    return viewTypeOf(kind).name;
}

QString View::title() const
{
    if (parentPath(path).empty())
        return path == "/state" && kind > ViewKind::Visits ? "state" : viewName(kind);
    const QString name = toQString(leafName(path));
    return isAtOrBelow(path, "/state") ? "state." + name : name;
}

std::vector<View> viewsOf(const Turn &turn, const Schema &schema, const ChosenViews &chosen)
{
    ViewFinder finder(chosen);
    if (looksLikeGridScene(*turn.state)) {
        finder.found = {{ViewKind::Grid, "/state"}, {ViewKind::Visits, "/state"}};
    } else {
        finder.search({turn.observation(), *turn.result, "observation", &schema}, "/observation", 0);
        // A state mostly repeats the observation, so it adds only kinds of picture that are missing.
        ViewFinder ofState(chosen);
        ofState.search({*turn.state, *turn.result, "state"}, "/state", 0);
        std::erase_if(ofState.found,
                      [&](const View &view) { return !isPictorial(view.kind) || finder.has(view.kind); });
        finder.found.insert(finder.found.end(), ofState.found.begin(), ofState.found.end());
    }
    std::vector<View> views = std::move(finder.found);
    if (looksLikeWebPage(turn.observation())) {
        // The page shows these.
        std::erase_if(views, [](const View &view) {
            return view.path == "/observation/screenshot" || view.path == "/observation/axtree_txt"
                   || isAtOrBelow(view.path, "/observation/metadata");
        });
        views.push_back({ViewKind::WebPage, "/observation"});
    }
    for (const auto &[path, kind] : chosen) {
        if (kind != ViewKind::Hidden)
            views.push_back({kind, path});
    }
    views.push_back({ViewKind::Summary, "/observation"});
    views.push_back({ViewKind::RawJson, {}});

    constexpr std::size_t fewFields = 8;
    const Json &observation = turn.observation();
    const bool isProse =
        observation.is_object()
        && (observation.size() > fewFields || std::ranges::any_of(observation, [&](const Json &value) {
                const Field field{value, observation, {}};
                return looksLikeRecords(field) || (styleOfText(field) && !looksLikePicture(field));
            }));
    std::ranges::stable_sort(views, {}, [&](const View &view) { return rankOf(view, turn, isProse); });
    return views;
}

std::vector<ViewKind> viewKindsFor(const Json &value)
{
    const Holds held = value.is_string()   ? OfText
                       : value.is_array()  ? OfList
                       : value.is_object() ? OfObject
                       : value.is_null()   ? OfNull
                                           : OfScalar;
    std::vector<ViewKind> kinds;
    for (const ViewType &type : viewTypes) {
        if ((type.holds & held) != 0)
            kinds.push_back(type.kind);
    }
    std::ranges::sort(kinds, {}, viewName);
    return kinds;
}

} // namespace es
