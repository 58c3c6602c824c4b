#pragma once

#include "placenames.h"

#include "core/base/json.h"

#include <QPointF>
#include <QSizeF>

/// Reads single places and sizes, in the forms that environments give them.
namespace es {

/// Two coordinates in the environment's own order: `at.x()` is x, the row or the latitude.
struct Spot
{
    enum class Order { Pair, XY, RowColumn, LatitudeLongitude };

    QPointF at;
    Order order = Order::Pair;
    /// PlaceName::stem of the fields that hold it.
    QString stem = {};
    /// The field that holds it, or null if two fields do.
    const std::string *field = nullptr;
};

/// Reads `[3, 4]`, `[3, 4, 0]`, `"3,4"`, `"(3, 4)"`, or an object with one place of its own.
std::optional<Spot> spotOf(const Json &value);
/// The places that an object's fields give, such as `x` and `y`, `depot_lat` and `depot_lon`, or
/// `pickup_pos`.
std::vector<Spot> spotsIn(const Json &object);

/// The number under the first of these names. 0 if there is none.
double firstNumberOf(const Json &object, std::initializer_list<const char *> names);

struct WorldSize
{
    enum class Order { WidthHeight, RowsColumns, Pair };

    /// Columns and rows, unless the order is Pair.
    QSizeF size;
    Order order = Order::WidthHeight;
};

/// From fields such as `width` and `height`, `num_rows` and `num_cols`, or `grid_size`.
std::optional<WorldSize> worldSizeIn(const Json &object);

/// The value of `id`, of a field such as `drone_id` in a list named `drones`, or of `name`. Null if there is
/// none.
const Json &idOf(const Json &thing, const std::string &listName);

/// Whether the list's name is the plural of `stem`, perhaps after other words, as `active_orders` is of
/// `order`.
bool isListOf(const std::string &listName, const QString &stem);

} // namespace es
