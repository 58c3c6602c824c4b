#pragma once

#include "field.h"

#include <map>

namespace es {

/// The view kinds that some code treats specially; other kinds need no constant. Settings store these names.
namespace viewkind {
inline constexpr const char *page = "page";
inline constexpr const char *grid = "grid";
inline constexpr const char *visits = "visits";
inline constexpr const char *chess = "chess";
inline constexpr const char *image = "image";
inline constexpr const char *board = "board";
inline constexpr const char *map = "map";
/// Both are what the environment's own `render_web` gives: one image, or any other HTML.
inline constexpr const char *frame = "frame";
inline constexpr const char *drawing = "drawing";
inline constexpr const char *transcript = "transcript";
inline constexpr const char *sent = "sent";
inline constexpr const char *chat = "chat";
inline constexpr const char *terminal = "terminal";
inline constexpr const char *toolResult = "tool";
inline constexpr const char *summary = "summary";
inline constexpr const char *markdown = "markdown";
inline constexpr const char *code = "code";
inline constexpr const char *table = "table";
inline constexpr const char *vector = "vector";
inline constexpr const char *rawJson = "json";
/// This kind has no ViewType: choosing it turns a field's view off.
inline constexpr const char *hidden = "hidden";
} // namespace viewkind

/// A kind of view, apart from the widget that draws it.
struct ViewType
{
    enum class Genre {
        /// Draws the whole environment.
        Scene,
        /// Draws one field and takes a BoardStyle. It is looked for in the state too.
        Picture,
        Data,
    };
    enum Holds : unsigned { OfText = 1, OfList = 2, OfObject = 4, OfNull = 8, OfScalar = 16 };

    std::string kind;
    QString name;
    Genre genre = Genre::Data;
    /// The types of value, as Holds flags, for which the user may choose this view.
    unsigned holds = 0;
    /// Returns true for the fields that get this view by default.
    bool (*recognises)(const ObservedField &) = nullptr;
};

/// One way of looking at one part of a turn.
struct View
{
    std::string kind = viewkind::rawJson;
    FieldPath path = {};

    bool operator==(const View &) const = default;
};

/// The view kind that the user chose for each path.
using ChosenViews = std::map<FieldPath, std::string>;

/// From the object that settings and manifests hold them in.
ChosenViews chosenViewsIn(const Json &stored);

/// What the views of a turn depend on beyond that turn.
struct EpisodeTraits
{
    bool hasTranscript = false;
    /// An earlier turn had a map, which stays while a tool answers with something else.
    bool hadMap = false;
};

/// Chooses among the kinds of view in views.def.
class ViewCatalogue
{
public:
    ViewCatalogue();

    /// What is worth looking at in a turn, the best first, and always with the summary and raw JSON. `schema`
    /// is the observation's. What the user has `chosen` replaces what would be recognised.
    std::vector<View> viewsOf(const Turn &turn, const Schema &schema, const ChosenViews &chosen,
                              const EpisodeTraits &traits = {}) const;
    /// Returns `chosen` without the kinds that this release does not have.
    ChosenViews known(ChosenViews chosen) const;
    /// Returns the view types that can show `value`, sorted by name.
    std::vector<ViewType> typesFor(const Json &value) const;

    /// These two require a kind that is in the catalogue.
    const ViewType &typeOf(const std::string &kind) const { return m_types.at(indexOf(kind)); }
    QString titleOf(const View &view) const;
    /// The kind's row in views.def.
    std::size_t indexOf(const std::string &kind) const;

private:
    std::size_t rankOf(const View &view, const Turn &turn, bool isProse, bool isMapAside) const;

    std::vector<ViewType> m_types;
};

const ViewCatalogue &viewCatalogue();

} // namespace es
