#include "views.h"

#include "board.h"
#include "chess.h"
#include "document.h"
#include "drawing.h"
#include "gridscene.h"
#include "picture.h"
#include "records.h"
#include "vectors.h"
#include "world.h"

#include "core/episode/profile.h"

namespace es {
namespace {

class ViewFinder
{
public:
    ViewFinder(const std::vector<ViewType> &types, const ChosenViews &chosen)
        : m_types(types), m_chosen(chosen)
    {
    }

    std::vector<View> found;

    /// Inside a list or a tool's result, which have views of their own, only pictures are looked for.
    void search(const ObservedField &field, const FieldPath &path, int depth, bool wantsOnlyImages = false)
    {
        constexpr int deepest = 4;
        --m_budget;
        if (field.value.is_object() && field.value.size() > mostNamedFields) {
            if (!m_chosen.contains(path))
                found.push_back({viewkind::table, path});
            return;
        }
        const std::string kind = m_chosen.contains(path) ? std::string() : recognise(field);
        if (!kind.empty() && (!wantsOnlyImages || kind == viewkind::image))
            found.push_back({kind, path});
        if (depth == deepest)
            return;
        const Json &value = field.value;
        wantsOnlyImages =
            wantsOnlyImages || kind == viewkind::table || (kind == viewkind::vector && depth > 0);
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

    bool has(const std::string &kind) const
    {
        return std::ranges::find(found, kind, &View::kind) != found.end();
    }

private:
    /// Empty if no type does.
    std::string recognise(const ObservedField &field) const
    {
        for (const ViewType &type : m_types) {
            if (type.recognises && type.recognises(field))
                return type.kind;
        }
        return {};
    }

    const std::vector<ViewType> &m_types;
    const ChosenViews &m_chosen;
    int m_budget = 200;
};

/// Whether the observation is mostly to be read, so that its summary says more than a plot or the state.
bool readsAsProse(const Json &observation)
{
    constexpr std::size_t fewFields = 8;
    return observation.is_object()
           && (observation.size() > fewFields || std::ranges::any_of(observation, [&](const Json &value) {
                   const ObservedField field{value, observation, {}};
                   return looksLikeRecords(field) || (styleOfText(field) && !looksLikePicture(field));
               }));
}

} // namespace

ChosenViews chosenViewsIn(const Json &stored)
{
    ChosenViews chosen;
    // Settings may hold "position", which the map has taken over.
    for (const auto &[path, kind] : membersOf(stored))
        chosen[path] = kind == "position" ? viewkind::map : stringOf(kind);
    return chosen;
}

const ViewCatalogue &viewCatalogue()
{
    static const ViewCatalogue catalogue;
    return catalogue;
}

ViewCatalogue::ViewCatalogue()
{
    using enum ViewType::Genre;
    using enum ViewType::Holds;
    m_types = {
#define ES_VIEW(widget, ...) {__VA_ARGS__},
#include "views.def"
#undef ES_VIEW
    };
}

std::vector<View> ViewCatalogue::viewsOf(const Turn &turn, const Schema &schema, const ChosenViews &chosen,
                                         const EpisodeTraits &traits) const
{
    const ChosenViews choices = known(chosen);
    const bool isProse = readsAsProse(turn.observation());
    ViewFinder finder(m_types, choices);
    bool isMapAside = false;
    if (looksLikeGridScene(*turn.state)) {
        finder.found = {{viewkind::grid, "/state"}, {viewkind::visits, "/state"}};
    } else {
        finder.search({turn.observation(), *turn.result, "observation", &schema}, "/observation", 0);
        // A state mostly repeats the observation, so it adds only kinds of picture that are missing.
        ViewFinder ofState(m_types, choices);
        ofState.search({*turn.state, *turn.result, "state"}, "/state", 0);
        std::erase_if(ofState.found, [&](const View &view) {
            return typeOf(view.kind).genre == ViewType::Genre::Data || finder.has(view.kind);
        });
        finder.found.insert(finder.found.end(), ofState.found.begin(), ofState.found.end());

        const bool isMapChosen =
            choices.contains("/observation")
            || std::ranges::count(choices, viewkind::map, &ChosenViews::value_type::second) > 0;
        const World world = isMapChosen || looksLikeWebPage(turn.observation())
                                ? World()
                                : World::of(turn, {.isGlance = true});
        std::erase_if(finder.found, [&](const View &view) {
            return (view.kind == viewkind::board || view.kind == viewkind::vector)
                   && std::ranges::count(world.layers, view.path, &World::Layer::origin) > 0;
        });
        if (!world.isEmpty() || (traits.hadMap && !isMapChosen))
            finder.found.push_back({viewkind::map, "/observation"});
        // One point is not what a program's output, or a text with a state behind it, is about.
        isMapAside = world.thingCount() == 1 && !world.size
                     && (finder.has(viewkind::terminal)
                         || (isProse && !isAtOrBelow(world.layers.front().origin, "/observation")));
    }
    std::vector<View> views = std::move(finder.found);
    if (looksLikeWebPage(turn.observation())) {
        // The page shows these.
        std::erase_if(views, [](const View &view) {
            return view.path == "/observation/screenshot" || view.path == "/observation/axtree_txt"
                   || isAtOrBelow(view.path, "/observation/metadata");
        });
        views.push_back({viewkind::page, "/observation"});
    }
    for (const auto &[path, kind] : choices) {
        if (kind != viewkind::hidden)
            views.push_back({kind, path});
    }
    if (const QString html = drawnHtmlOf(turn); !html.isEmpty())
        views.push_back({imageInHtml(html).isEmpty() ? viewkind::drawing : viewkind::frame, "/observation"});
    if (traits.hasTranscript) {
        std::erase(views, View{viewkind::toolResult, "/observation"});
        views.push_back({viewkind::transcript, "/observation"});
        views.push_back({viewkind::sent, "/observation"});
    }
    views.push_back({viewkind::summary, "/observation"});
    views.push_back({viewkind::rawJson, {}});

    std::ranges::stable_sort(views, {},
                             [&](const View &view) { return rankOf(view, turn, isProse, isMapAside); });
    return views;
}

ChosenViews ViewCatalogue::known(ChosenViews chosen) const
{
    std::erase_if(chosen, [this](const auto &choice) {
        return choice.second != viewkind::hidden && indexOf(choice.second) == m_types.size();
    });
    return chosen;
}

std::vector<ViewType> ViewCatalogue::typesFor(const Json &value) const
{
    const ViewType::Holds held = value.is_string()   ? ViewType::OfText
                                 : value.is_array()  ? ViewType::OfList
                                 : value.is_object() ? ViewType::OfObject
                                 : value.is_null()   ? ViewType::OfNull
                                                     : ViewType::OfScalar;
    std::vector<ViewType> types = m_types;
    std::erase_if(types, [held](const ViewType &type) { return (type.holds & held) == 0; });
    std::ranges::sort(types, {}, &ViewType::name);
    return types;
}

QString ViewCatalogue::titleOf(const View &view) const
{
    if (parentPath(view.path).empty()) {
        const ViewType &type = typeOf(view.kind);
        return view.path == "/state" && type.genre != ViewType::Genre::Scene ? "state" : type.name;
    }
    const QString name = toQString(leafName(view.path));
    return isAtOrBelow(view.path, "/state") ? "state." + name : name;
}

std::size_t ViewCatalogue::indexOf(const std::string &kind) const
{
    return static_cast<std::size_t>(std::ranges::find(m_types, kind, &ViewType::kind) - m_types.begin());
}

/// Observation before state, since that is what the agent has.
std::size_t ViewCatalogue::rankOf(const View &view, const Turn &turn, bool isProse, bool isMapAside) const
{
    constexpr std::size_t longVector = 8;
    if (view.kind == viewkind::rawJson && view.path.empty())
        return 2 * m_types.size();
    const bool leads =
        view.kind == viewkind::vector && !isProse
        && (turn.field(view.path).is_object()
                ? turn.field(view.path).size() > turn.observation().size() || turn.observation().size() == 1
                : turn.field(view.path).size() >= std::max(longVector, 2 * turn.observation().size()));
    const ViewType::Genre genre = typeOf(view.kind).genre;
    const bool isAside = (view.kind == viewkind::map && isMapAside)
                         || isAtOrBelow(view.path, "/observation/metadata")
                         || (isAtOrBelow(view.path, "/state") && genre != ViewType::Genre::Scene
                             && (isProse || genre == ViewType::Genre::Data));
    return (isAside ? m_types.size() : 0) + (leads ? indexOf(viewkind::summary) - 1 : indexOf(view.kind));
}

} // namespace es
