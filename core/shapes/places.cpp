#include "places.h"

#include "field.h"

#include "core/base/text.h"

namespace es {
namespace {

using Axis = PlaceName::Axis;

/// Beyond this a number is no coordinate, and sums of them would overflow.
constexpr double largestCoordinate = 1e12;

std::optional<double> coordinateOf(const Json &value)
{
    return value.is_number() && std::abs(value.get<double>()) <= largestCoordinate
               ? std::optional(value.get<double>())
               : std::nullopt;
}

std::optional<Spot> spotOfText(const std::string &text)
{
    constexpr std::size_t longest = 48;
    static const QRegularExpression pair(
        R"(\A[(\[]? ?(-?\d{1,9}(?:\.\d+)?) ?, ?(-?\d{1,9}(?:\.\d+)?) ?[)\]]?\z)");
    if (text.size() > longest || text.find(',') == std::string::npos)
        return std::nullopt;
    const QRegularExpressionMatch match = pair.match(toQString(text));
    return match.hasMatch()
               ? std::optional(Spot{{match.captured(1).toDouble(), match.captured(2).toDouble()}})
               : std::nullopt;
}

void addSpotOfAxis(const Json &object, const PlaceName &first, double number, std::vector<Spot> &spots)
{
    const auto [other, order] = first.axis == Axis::X ? std::pair(Axis::Y, Spot::Order::XY)
                                : first.axis == Axis::Row
                                    ? std::pair(Axis::Column, Spot::Order::RowColumn)
                                    : std::pair(Axis::Longitude, Spot::Order::LatitudeLongitude);
    for (const auto &[key, value] : membersOf(object)) {
        const std::optional<double> second = coordinateOf(value);
        if (second && PlaceName::of(key).axis == other && PlaceName::of(key).stem == first.stem)
            return spots.push_back({{number, *second}, order, first.stem});
    }
}

double sideOf(const Json &value)
{
    return std::max(0.0, coordinateOf(value).value_or(0));
}

/// The number in a field whose name is one of `last`, after no other words than those of a world.
const Json &sizeField(const Json &object, std::initializer_list<const char *> last)
{
    static const QStringList ofWorld{"grid", "map",  "world", "city", "board", "arena", "warehouse", "field",
                                     "env",  "maze", "area",  "room", "floor", "num",   "n"};
    for (const auto &[key, value] : membersOf(object)) {
        const QStringList &words = PlaceName::of(key).words;
        if (!words.isEmpty() && std::ranges::count(last, words.last()) > 0
            && std::all_of(words.begin(), words.end() - 1,
                           [](const QString &word) { return ofWorld.contains(word); }))
            return value;
    }
    // As in `yard_width`. A lone `batch_size` says nothing of the world.
    static const QStringList ofOthers{"image",    "img",  "screen", "frame", "window", "view",
                                      "viewport", "cell", "tile",   "box",   "page",   "total"};
    for (const auto &[key, value] : membersOf(object)) {
        const PlaceName &name = PlaceName::of(key);
        if (name.words.size() == 2 && std::ranges::count(last, name.words.last()) > 0
            && name.hasWord({"width", "height"}) && name.role == MapRole::Other
            && !ofOthers.contains(name.words.first()))
            return value;
    }
    return member(nullptr, {});
}

} // namespace

std::optional<Spot> spotOf(const Json &value)
{
    if (const auto *text = value.get_ptr<const std::string *>())
        return spotOfText(*text);
    if (value.is_array() && (value.size() == 2 || value.size() == 3)) {
        const std::optional<double> first = coordinateOf(value[0]);
        const std::optional<double> second = coordinateOf(value[1]);
        return first && second ? std::optional(Spot{{*first, *second}}) : std::nullopt;
    }
    for (const Spot &spot : spotsIn(value)) {
        if (spot.stem.isEmpty())
            return spot;
    }
    return std::nullopt;
}

std::vector<Spot> spotsIn(const Json &object)
{
    constexpr std::size_t mostCoordinates = 3;
    std::vector<Spot> spots;
    if (object.size() > mostNamedFields)
        return spots;
    for (const auto &[key, value] : membersOf(object)) {
        const PlaceName &name = PlaceName::of(key);
        if (name.isIgnored)
            continue;
        if (const std::optional<double> number = coordinateOf(value)) {
            if (name.axis == Axis::X || name.axis == Axis::Row || name.axis == Axis::Latitude)
                addSpotOfAxis(object, name, *number, spots);
            continue;
        }
        // An object with more than coordinates is a thing of its own.
        const bool mayBeSpot =
            value.is_object()
                ? (name.saysPlace && name.stem.isEmpty())
                      || (value.size() <= mostCoordinates
                          && std::ranges::all_of(membersOf(value),
                                                 [](const auto &each) {
                                                     return PlaceName::of(each.first).axis != Axis::None
                                                            || each.first == "z";
                                                 }))
                : name.namesOnePlace;
        if (const std::optional<Spot> spot = mayBeSpot ? spotOf(value) : std::nullopt)
            spots.push_back({spot->at, spot->order, name.stem, &key});
    }
    return spots;
}

double firstNumberOf(const Json &object, std::initializer_list<const char *> names)
{
    for (const char *name : names) {
        if (const std::optional<double> number = coordinateOf(member(object, name)))
            return *number;
    }
    return 0;
}

std::optional<WorldSize> worldSizeIn(const Json &object)
{
    using enum WorldSize::Order;
    if (object.size() > mostNamedFields)
        return std::nullopt;
    const Json &both = sizeField(object, {"size", "shape", "dims", "dimensions"});
    if (both.is_object())
        return worldSizeIn(both);
    const bool isPair = both.is_array() && both.size() == 2;
    for (const WorldSize &found :
         {WorldSize{{sideOf(sizeField(object, {"width"})), sideOf(sizeField(object, {"height"}))}},
          WorldSize{{sideOf(sizeField(object, {"cols", "columns"})), sideOf(sizeField(object, {"rows"}))},
                    RowsColumns},
          WorldSize{{sideOf(isPair ? both[0] : both), sideOf(isPair ? both[1] : both)}, Pair}}) {
        if (!found.size.isEmpty())
            return found;
    }
    return std::nullopt;
}

bool isListOf(const std::string &listName, const QString &stem)
{
    const QString last = stem.section('_', -1);
    return !last.isEmpty() && std::ranges::any_of(PlaceName::of(listName).words, [&](const QString &word) {
        return word == last || word == last + 's' || word == last + "es" || word == last.chopped(1) + "ies";
    });
}

const Json &idOf(const Json &thing, const std::string &listName)
{
    const auto isId = [](const Json &value) { return value.is_string() || value.is_number_integer(); };
    if (const Json &id = member(thing, "id"); isId(id))
        return id;
    const Json *first = nullptr;
    for (const auto &[key, value] : membersOf(thing)) {
        if (!key.ends_with("_id") || !isId(value))
            continue;
        if (isListOf(listName, toQString(key).chopped(3)))
            return value;
        // A later one, such as `assigned_order_id`, is more likely of another thing.
        first = &value == &thing.front() ? &value : first;
    }
    return first ? *first : isId(member(thing, "name")) ? member(thing, "name") : member(nullptr, {});
}

} // namespace es
