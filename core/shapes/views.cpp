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

/// By ViewKind. The keys are stored in settings.
constexpr std::array<std::pair<const char *, const char *>, 18> viewWords{{
    {"page", "Page"},
    {"grid", "Grid"},
    {"visits", "Visits"},
    {"chess", "Chess board"},
    {"image", "Image"},
    {"board", "Board"},
    {"position", "Position"},
    {"chat", "Chat"},
    {"terminal", "Terminal"},
    {"tool", "Tool result"},
    {"summary", "Summary"},
    {"markdown", "Markdown"},
    {"code", "Code"},
    {"text", "Text"},
    {"table", "Table"},
    {"vector", "Plot"},
    {"json", "JSON"},
    {"hidden", "No view"},
}};

std::optional<ViewKind> recognise(const Field &field)
{
    if (chessPositionOf(field.value))
        return ViewKind::Chess;
    if (looksLikePicture(field))
        return ViewKind::Image;
    if (looksLikeBoard(field))
        return ViewKind::Board;
    if (looksLikeToolResult(field.value))
        return ViewKind::ToolResult;
    if (looksLikeTerminal(field.value))
        return ViewKind::Terminal;
    if (looksLikePosition(field))
        return ViewKind::Position;
    if (looksLikeChat(field))
        return ViewKind::Chat;
    if (looksLikeRecords(field))
        return ViewKind::Table;
    if (looksLikeVector(field))
        return ViewKind::Vector;
    // Prose reads well enough in the summary.
    const std::optional<Passage::Style> style =
        looksLikeTerminal(field.parent) ? std::nullopt : styleOfText(field);
    if (style == Passage::Style::Markdown || style == Passage::Style::Code)
        return style == Passage::Style::Code ? ViewKind::Code : ViewKind::Markdown;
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
    return viewWords[static_cast<std::size_t>(kind)].first;
}

std::optional<ViewKind> viewKindFor(const QString &key)
{
    const auto *words = std::ranges::find_if(viewWords, [&](const auto &one) { return key == one.first; });
    return words == viewWords.end() ? std::nullopt
                                    : std::optional(static_cast<ViewKind>(words - viewWords.begin()));
}

QString viewName(ViewKind kind)
{
    return viewWords[static_cast<std::size_t>(kind)].second;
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
    using enum ViewKind;
    if (value.is_string())
        return {Text, Markdown, Code, Terminal, Board, Chess, Image, RawJson};
    if (value.is_array())
        return {Table, Vector, Board, Image, Position, Chat, RawJson};
    if (value.is_object())
        return {Table, Vector, Position, Terminal, RawJson};
    // Null now, and anything later.
    if (value.is_null())
        return {Text, Markdown, Code, Table, Vector, Board, Image, RawJson};
    return {Text};
}

} // namespace es
