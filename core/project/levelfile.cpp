#include "levelfile.h"

#include "yamlfile.h"

#include "core/base/files.h"
#include "core/base/text.h"

namespace es {
namespace {

using grid::Kind;

constexpr int widestSight = 50;

class LevelReader
{
public:
    explicit LevelReader(const YamlValue &root) : m_root(root) {}

    /// Reads everything but the map.
    Result<> readAllRules()
    {
        // The version comes first: a newer file may well have keys that are unknown here.
        return m_root["version"]
            .requireVersionUpTo(levelFormatVersion)
            .and_then([&] {
                return m_root.allowOnly({"version", "map", "rewards", "tiles", "slip", "max_steps",
                                         "show_map", "levels", "mazes"});
            })
            .and_then([&] { return readRules(); })
            .and_then([&] { return readRewards(m_root["rewards"]); })
            .and_then([&] { return readTiles(m_root["tiles"]); });
    }

    Result<> readOwnMap()
    {
        for (const char *key : {"levels", "mazes"}) {
            if (m_root[key].exists())
                return m_root[key].complaint(
                    "This file describes a set of levels, and has no map of its own.");
        }
        return readMap(m_root["map"]);
    }

    WrittenLevel take() { return {std::move(m_level), std::move(m_rows), std::move(m_legend)}; }

private:
    template<typename T>
    static Result<> assign(T &target, const auto &result)
    {
        return result.map([&](auto value) { target = value; });
    }

    grid::Tile &standard(Kind kind) { return m_standardTiles[static_cast<std::size_t>(kind)]; }

    Result<> readRules()
    {
        const YamlValue slip = m_root["slip"];
        ES_RETURN_IF_FAILED(assign(m_level.slip, slip.number(0.0)));
        if (m_level.slip < 0.0 || m_level.slip > 1.0)
            return slip.complaint(compose("slip is a probability from 0 to 1, not %1.", slip.text()));
        const YamlValue shown = m_root["show_map"];
        const QString word = shown.text().toLower();
        m_level.sight = word == "whole" || word == "true" ? grid::Level::wholeMap : word.toInt();
        if (shown.exists() && word != "false" && word != "0"
            && (m_level.sight <= 0 || (word.toInt() > widestSight)))
            return shown.notA(
                compose("whole, false, or the number of cells around the agent, up to %1", widestSight));
        return assign(m_level.maxSteps, m_root["max_steps"].wholeNumber(0));
    }

    Result<> readRewards(const YamlValue &rewards)
    {
        const auto reward = [&](const char *key, Kind kind, double fallback, bool ends) {
            standard(kind) = {kind, 0.0, ends};
            return assign(standard(kind).reward, rewards[key].number(fallback));
        };
        return rewards.allowOnly({"step", "bump", "goal", "hazard", "pickup", "key", "door", "target"})
            .and_then([&] { return reward("step", Kind::Floor, -0.1, false); })
            .and_then([&] { return reward("bump", Kind::Wall, standard(Kind::Floor).reward, false); })
            .and_then([&] { return reward("goal", Kind::Goal, 1.0, true); })
            .and_then([&] { return reward("hazard", Kind::Hazard, -1.0, true); })
            .and_then([&] { return reward("pickup", Kind::Pickup, 0.5, false); })
            .and_then([&] { return reward("key", Kind::Key, standard(Kind::Floor).reward, false); })
            .and_then([&] { return reward("door", Kind::Door, standard(Kind::Floor).reward, false); })
            .and_then(
                [&] { return assign(m_level.targetReward, rewards["target"].number(m_level.targetReward)); })
            .map([&] {
                for (const Kind kind : {Kind::Box, Kind::Target, Kind::BoxOnTarget, Kind::Portal})
                    standard(kind) = {kind, standard(Kind::Floor).reward};
                m_level.solvedReward = standard(Kind::Goal).reward;
                m_level.stepReward = standard(Kind::Floor).reward;
                m_level.edgeReward = standard(Kind::Wall).reward;
                m_legend = {{U'.', standard(Kind::Floor)},  {U'#', standard(Kind::Wall)},
                            {U'~', standard(Kind::Hazard)}, {U'o', standard(Kind::Pickup)},
                            {U'O', standard(Kind::Pickup)}, {U'G', standard(Kind::Goal)},
                            {U'g', standard(Kind::Goal)},   {U'K', standard(Kind::Key)},
                            {U'k', standard(Kind::Key)},    {U'D', standard(Kind::Door)},
                            {U'd', standard(Kind::Door)},   {U'B', standard(Kind::Box)},
                            {U'b', standard(Kind::Box)},    {U'T', standard(Kind::Target)},
                            {U't', standard(Kind::Target)}, {U'*', standard(Kind::BoxOnTarget)}};
                for (char32_t digit = U'1'; digit <= U'9'; ++digit)
                    m_legend[digit] = {Kind::Portal, m_level.stepReward, false, digit};
            });
    }

    Result<> readTiles(const YamlValue &tiles)
    {
        if (tiles.exists() && !tiles.isMap())
            return tiles.complaint("tiles should give each symbol a kind.",
                                   "For example: \"$\": {kind: pickup, reward: 2}");
        for (const YamlValue &entry : tiles.children()) {
            const std::u32string symbol = entry.name().toStdU32String();
            if (symbol.size() != 1 || symbol[0] == startSymbol || QChar::isSpace(symbol[0])) {
                return entry.complaint(compose("\"%1\" cannot be a tile's symbol.", entry.name()),
                                       "Use one character, other than S or a space.");
            }
            ES_RETURN_IF_FAILED(assign(m_legend[symbol[0]], readTile(entry)));
            m_legend[symbol[0]].sign = symbol[0];
        }
        return {};
    }

    Result<grid::Tile> readTile(const YamlValue &entry)
    {
        ES_RETURN_IF_FAILED(entry.allowOnly({"kind", "reward", "ends"}));
        constexpr auto names = choices(Kind());
        const QString kind = entry["kind"].text().toLower().remove('-');
        const auto *named = std::ranges::find_if(names, [&](const char *name) { return kind == name; });
        if (named == names.end()) {
            return entry["kind"].complaint(
                compose("The tile \"%1\" has no known kind.", entry.name()),
                compose("The kinds are %1.", QStringList(names.begin(), names.end()).join(", ")));
        }
        grid::Tile tile = m_standardTiles[named - names.begin()];
        if (tile.kind >= Kind::Box && tile.kind <= Kind::BoxOnTarget
            && (entry["reward"].exists() || entry["ends"].exists()))
            return entry.complaint("A box or a target has no reward or ending of its own.",
                                   "Set rewards.target instead.");
        return assign(tile.reward, entry["reward"].number(tile.reward))
            .and_then([&] { return assign(tile.endsEpisode, entry["ends"].boolean(tile.endsEpisode)); })
            .map([&] { return tile; });
    }

    Result<> readMap(const YamlValue &map)
    {
        if (map.isBareTextBelowKey())
            return map.complaint("The map needs a | after \"map:\".",
                                 "Without it, YAML joins rows and takes # for a comment.");
        for (const YamlValue &row : map.isList() ? map.children() : std::vector<YamlValue>()) {
            if (row.text().trimmed().isEmpty())
                return row.complaint("This row of the map is empty.",
                                     "Put quotes round a row that starts with #.");
            ES_RETURN_IF_FAILED(addRow(row.text().trimmed(), row, 0));
        }
        const QStringList lines = map.text().split('\n');
        for (int index = 0; index < lines.size(); ++index)
            ES_RETURN_IF_FAILED(addRow(lines[index].trimmed(), map, lines.size() > 1 ? index + 1 : 0));

        if (m_level.rows == 0)
            return map.complaint("The level has no map.", "Write \"map: |\" and then its rows, indented.");
        if (m_level.starts.empty())
            return map.complaint("The map has no start.", "Put an S where the agent begins.");
        return {};
    }

    Result<> addRow(const QString &text, const YamlValue &source, int linesDown)
    {
        const std::u32string symbols = text.toStdU32String();
        const auto width = std::ssize(symbols);
        if (width == 0)
            return {};
        if (width > grid::Level::maxSide || m_level.rows == grid::Level::maxSide) {
            return source.complaint(
                compose("The map is larger than the limit of %1 × %1.", grid::Level::maxSide), {}, linesDown);
        }
        for (int column = 0; column < width; ++column) {
            const char32_t symbol = symbols[column];
            if (const auto tile = m_legend.find(symbol); tile != m_legend.end()) {
                m_level.tiles.push_back(tile->second);
            } else if (QChar::toUpper(symbol) == startSymbol) {
                m_level.tiles.push_back(standard(Kind::Floor));
                m_level.starts.push_back({m_level.rows, column});
            } else if (QChar::isSpace(symbol)) {
                return source.complaint(compose("The map has a space at column %1.", column + 1),
                                        "Write floor as a dot with nothing between cells.", linesDown);
            } else {
                return source.complaint(
                    compose("The map has the unknown symbol \"%1\" at column %2.",
                            QString::fromUcs4(&symbol, 1), column + 1),
                    "Use . floor, # wall, ~ hazard, o pick-up, S start, G goal, K key, D door, B box, T "
                    "target or 1 to 9 for portals, or define it under tiles.",
                    linesDown);
            }
        }
        if (m_level.rows > 0 && width != m_level.columns) {
            return source.complaint(
                compose("This row has %1, but the first has %2.", counted(width, "cell"), m_level.columns),
                "Make every row the same length.", linesDown);
        }
        m_level.columns = static_cast<int>(width);
        ++m_level.rows;
        m_rows.push_back(symbols);
        if (!m_legend.contains(U's'))
            std::ranges::replace(m_rows.back(), U's', startSymbol);
        return {};
    }

    const YamlValue &m_root;
    grid::Level m_level;
    std::vector<std::u32string> m_rows;
    /// Indexed by Kind.
    std::array<grid::Tile, choices(Kind()).size()> m_standardTiles;
    std::map<char32_t, grid::Tile> m_legend;
};

} // namespace

Result<grid::Level> parseLevel(const QString &text, const QString &path)
{
    return parseWrittenLevel(text, path).map([](WrittenLevel written) { return std::move(written.level); });
}

Result<WrittenLevel> parseWrittenLevel(const QString &text, const QString &path)
{
    ES_ASSIGN_OR_RETURN(const YamlValue root, YamlValue::parse(text, path));
    LevelReader reader(root);
    return reader.readAllRules().and_then([&] { return reader.readOwnMap(); }).map([&] {
        return reader.take();
    });
}

Result<WrittenLevel> readLevelRules(const YamlValue &root)
{
    LevelReader reader(root);
    return reader.readAllRules().map([&] { return reader.take(); });
}

Result<grid::Level> readLevel(const QString &path)
{
    return readText(path).and_then([&](const QString &text) { return parseLevel(text, path); });
}

grid::Level levelWithMap(const std::vector<std::u32string> &rows, const WrittenLevel &written)
{
    grid::Level level = written.level;
    level.rows = static_cast<int>(rows.size());
    level.columns = static_cast<int>(rows.front().size());
    level.tiles.clear();
    level.starts.clear();
    for (int row = 0; row < level.rows; ++row) {
        for (int column = 0; column < level.columns; ++column) {
            const auto tile = written.legend.find(rows[row][column]);
            if (tile == written.legend.end())
                level.starts.push_back({row, column});
            level.tiles.push_back(tile == written.legend.end() ? grid::Tile{Kind::Floor, level.stepReward}
                                                               : tile->second);
        }
    }
    return level;
}

} // namespace es
