#pragma once

#include <QStringList>

#include <string>

namespace es {

/// What a layer of a map stands for, as far as its name tells.
enum class MapRole { Other, Agent, Goal, Obstacle, Hazard };

/// What a field's name says about places on a map.
struct PlaceName
{
    enum class Axis { None, X, Y, Row, Column, Latitude, Longitude };

    /// The result stays valid until the thread's next forget().
    static const PlaceName &of(const std::string &name);
    /// Empties the thread's cache of names if it has grown large.
    static void forget();

    bool hasWord(std::initializer_list<const char *> any) const;

    /// In lower case: "pickupPos" has "pickup" and "pos".
    QStringList words;
    /// The name without its axis and without words such as "position": "depot" for `depot_lat`.
    QString stem = {};
    Axis axis = Axis::None;
    MapRole role = MapRole::Other;
    /// It has a word such as "position" or "location".
    bool saysPlace = false;
    /// A bare pair under this name is a place, as under `robot` or `goal`.
    bool namesOnePlace = false;
    /// A list of places under this name is a line through them.
    bool isPath = false;
    bool isPolygon = false;
    bool isArea = false;
    /// It only holds other fields, as `result` and `info` do.
    bool isWrapper = false;
    /// Nothing in it is on the map: a velocity, an earlier position, a list of actions.
    bool isIgnored = false;
    /// A list under this name is a table of data, whatever its columns are.
    bool isTable = false;
    /// A list under this name mixes kinds of thing, which their `type` tells apart.
    bool isMixed = false;
    /// Its value may be the id of a node or of another thing, which is then the place.
    bool mayNameNode = false;
};

/// The words of a name in any of the usual spellings, in lower case.
QStringList wordsOfName(const QString &name);

} // namespace es
