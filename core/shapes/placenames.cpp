#include "placenames.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <unordered_map>

namespace es {
namespace {

using Axis = PlaceName::Axis;

/// Things repeat their fields' names, and a name costs a dozen regular expressions.
thread_local std::unordered_map<std::string, PlaceName> knownPlaceNames;

/// Matches one of the words, or its plural.
QRegularExpression anyWord(const char *words)
{
    return QRegularExpression(compose(R"(\b(%1)(e?s)?\b)", words));
}

Axis axisOf(const QString &word, bool isWholeName)
{
    static const QHash<QString, Axis> axes{{"x", Axis::X},
                                           {"cx", Axis::X},
                                           {"y", Axis::Y},
                                           {"cy", Axis::Y},
                                           {"row", Axis::Row},
                                           {"col", Axis::Column},
                                           {"column", Axis::Column},
                                           {"lat", Axis::Latitude},
                                           {"latitude", Axis::Latitude},
                                           {"lon", Axis::Longitude},
                                           {"lng", Axis::Longitude},
                                           {"long", Axis::Longitude},
                                           {"longitude", Axis::Longitude}};
    return isWholeName && word == "r"   ? Axis::Row
           : isWholeName && word == "c" ? Axis::Column
                                        : axes.value(word);
}

MapRole roleOf(const QString &phrase)
{
    static const std::array roles{
        std::pair(MapRole::Goal, anyWord("goal|target|destination|dest|exit|drop|dropoff|delivery|finish")),
        std::pair(MapRole::Hazard,
                  anyWord("hazard|fire|danger|no fly|nofly|nfz|restricted|enemy|enemie|trap|lava|"
                          "threat|ghost|mine|pit|hole|storm|flood")),
        std::pair(MapRole::Obstacle,
                  anyWord("wall|obstacle|blocked|block|shelf|shelve|barrier|building|rock|rubble")),
        std::pair(MapRole::Agent,
                  anyWord("agent|robot|bot|player|drone|uav|vehicle|unit|courier|car|taxi|truck|"
                          "ambulance|head|ego|rider|driver|rover|snake|ship|current|fleet|worker"))};
    // In "delivery robots" the noun is last.
    for (const QString &part : {phrase.section(' ', -1), phrase}) {
        for (const auto &[role, words] : roles) {
            if (part.contains(words))
                return role;
        }
    }
    return MapRole::Other;
}

PlaceName readPlaceName(const QString &text)
{
    static const auto place = anyWord("pos|position|location|loc|coord|coordinate|xy|center|centre|cell");
    static const auto single =
        anyWord("start|depot|base|home|origin|food|apple|key|door|box|ball|charger|station|"
                "pickup|spawn|package|item|point|top left|bottom right");
    static const auto path = anyWord("path|route|waypoint|trajectory|trail|track|body|snake|tour");
    static const auto polygon = anyWord("polygon|vertice|boundary|corner|outline");
    static const auto area = anyWord("zone|rect|rectangle|bbox|area|region|obstacle|building|room|bound");
    static const auto wrapper =
        anyWord("observation|obs|state|result|data|info|metadata|content|text|detail|world|"
                "env|environment|snapshot|statu|map|grid|board");
    static const auto ignored = anyWord("prev|previous|last|history|log|error|issue|violation|change|edit|"
                                        "velocity|vel|speed|accel|acceleration|"
                                        "rotation|orientation|direction|dir|heading|wind|force|size|shape|"
                                        "dim|dimension|range|limit|action|move|"
                                        "reward|schema|space|relative|rel|delta|offset|distance|dist|norm|"
                                        "normalized|scale|gain|num|count|total|"
                                        "mean|std|index|cursor|mask");
    static const auto table = anyWord("row|record|preview|sample|dataset|example|table|entry|entrie|result");
    static const auto mixed =
        anyWord("entity|entitie|object|thing|element|actor|item|cell|tile|feature|marker");
    static const auto node =
        anyWord("node|at|room|city|pickup|dropoff|destination|origin|source|stop|hub|zone");
    static const QRegularExpression plural(R"((?<!\bpos|\bcoords|\bcoordinates)(?<=s)\z)");

    PlaceName name{wordsOfName(text)};
    const QString phrase = name.words.join(' ');
    QStringList rest;
    for (const QString &word : std::as_const(name.words)) {
        if (const Axis axis = axisOf(word, name.words.size() == 1);
            axis != Axis::None && name.axis == Axis::None)
            name.axis = axis;
        else if (!word.contains(place))
            rest << word;
    }
    name.stem = rest.join('_');
    name.role = roleOf(rest.join(' '));
    name.saysPlace = phrase.contains(place);
    name.namesOnePlace = (name.saysPlace || name.role != MapRole::Other || phrase.contains(single))
                         && !phrase.contains(plural) && !name.hasWord({"id", "node", "load"});
    name.isPath = name.words.value(name.words.size() - 1).contains(path);
    name.isPolygon = phrase.contains(polygon);
    name.isArea = phrase.contains(area);
    name.isWrapper = name.words.value(name.words.size() - 1).contains(wrapper) && name.role == MapRole::Other;
    name.isIgnored = phrase.contains(ignored);
    name.isTable = name.words.value(name.words.size() - 1).contains(table);
    name.isMixed = phrase.contains(mixed);
    name.mayNameNode = name.saysPlace || phrase.contains(node);
    return name;
}

} // namespace

QStringList wordsOfName(const QString &name)
{
    constexpr qsizetype longest = 80;
    static const QRegularExpression boundary(R"([\W_]+|(?<=[a-z])(?=[A-Z0-9])|(?<=\A[xy])(?=min|max))");
    return mapped(name.left(longest).split(boundary, Qt::SkipEmptyParts),
                  [](const QString &word) { return word.toLower(); });
}

const PlaceName &PlaceName::of(const std::string &name)
{
    const auto known = knownPlaceNames.find(name);
    return known != knownPlaceNames.end()
               ? known->second
               : knownPlaceNames.emplace(name, readPlaceName(toQString(name))).first->second;
}

void PlaceName::forget()
{
    constexpr std::size_t most = 10'000;
    if (knownPlaceNames.size() > most)
        knownPlaceNames.clear();
}

bool PlaceName::hasWord(std::initializer_list<const char *> any) const
{
    return std::ranges::any_of(any, [this](const char *word) { return words.contains(QLatin1String(word)); });
}

} // namespace es
