#pragma once

#include "field.h"

#include <map>

namespace es {

/// The kinds of view that some code treats specially. A new one needs no name here. Settings store them.
namespace viewkind {
inline constexpr const char *page = "page";
inline constexpr const char *grid = "grid";
inline constexpr const char *visits = "visits";
inline constexpr const char *chess = "chess";
inline constexpr const char *image = "image";
inline constexpr const char *board = "board";
inline constexpr const char *position = "position";
inline constexpr const char *chat = "chat";
inline constexpr const char *terminal = "terminal";
inline constexpr const char *toolResult = "tool";
inline constexpr const char *summary = "summary";
inline constexpr const char *markdown = "markdown";
inline constexpr const char *code = "code";
inline constexpr const char *table = "table";
inline constexpr const char *vector = "vector";
inline constexpr const char *rawJson = "json";
/// Has no type: choosing it turns a field's view off.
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
    /// The values for which a person may choose it.
    unsigned holds = 0;
    /// The fields that get it unasked.
    bool (*recognises)(const ObservedField &) = nullptr;
};

/// One way of looking at one part of a turn.
struct View
{
    std::string kind = viewkind::rawJson;
    FieldPath path = {};

    bool operator==(const View &) const = default;
};

/// The kind for each path.
using ChosenViews = std::map<FieldPath, std::string>;

/// Chooses among the kinds of view that it is given.
class ViewCatalogue
{
public:
    /// In the order in which they are preferred, and with those that `viewkind` names. A field gets the first
    /// that recognises it.
    explicit ViewCatalogue(std::vector<ViewType> types) : m_types(std::move(types)) {}

    /// What is worth looking at in a turn, the best first, and always with the summary and raw JSON. `schema`
    /// is the observation's. What the user has `chosen` replaces what would be recognised.
    std::vector<View> viewsOf(const Turn &turn, const Schema &schema, const ChosenViews &chosen) const;
    /// Without the kinds that only another release has.
    ChosenViews known(ChosenViews chosen) const;
    /// Those that can make something of a value, by name.
    std::vector<ViewType> typesFor(const Json &value) const;

    /// These need a kind that it has.
    const ViewType &typeOf(const std::string &kind) const { return m_types.at(indexOf(kind)); }
    QString titleOf(const View &view) const;

private:
    std::size_t indexOf(const std::string &kind) const;
    std::size_t rankOf(const View &view, const Turn &turn, bool isProse) const;

    std::vector<ViewType> m_types;
};

} // namespace es
