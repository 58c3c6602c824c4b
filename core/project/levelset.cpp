#include "levelset.h"

#include "yamlfile.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "envs/grid/maze.h"

#include <QCollator>
#include <QDir>
#include <QRegularExpression>

#include <set>

namespace es {
namespace {

using Entries = std::vector<grid::LevelSet::Entry>;

constexpr qint64 mostCellsOfASet = 4'000'000;

bool isSokobanFile(const QString &path)
{
    return path.endsWith(".xsb", Qt::CaseInsensitive);
}

/// Returns the level files in natural order, with 9 before 10.
QStringList levelFilesIn(const QDir &folder)
{
    static const QRegularExpression hasMap(R"((?im)^["']?map["']? *:)");
    QStringList names = folder.entryList({"*.yaml", "*.yml", "*.xsb"}, QDir::Files);
    names.removeIf([&](const QString &name) {
        return !isSokobanFile(name) && !skimText(folder.filePath(name)).contains(hasMap);
    });
    QCollator order(QLocale::English);
    order.setNumericMode(true);
    std::ranges::sort(names, order);
    return mapped(names, std::bind_front(&QDir::filePath, folder));
}

/// The names of the subfolders, and an empty name for `folder` itself.
QStringList splitFoldersIn(const QDir &folder)
{
    static const QRegularExpression heldOut(R"((?i)\A(test(ing)?|val(id(ation)?)?|eval(uation)?)(?![a-z]))");
    QStringList names = folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name);
    names.append(QString());
    // A reset that names no split plays the first, which must not be a held-out split.
    std::ranges::stable_partition(names, [](const QString &name) { return !name.contains(heldOut); });
    std::ranges::stable_partition(
        names, [](const QString &name) { return name.compare("train", Qt::CaseInsensitive) == 0; });
    return names;
}

class SetReader
{
public:
    /// `rules` are those of mazes and Sokoban levels, which have none of their own.
    explicit SetReader(WrittenLevel rules) : m_rules(std::move(rules)) {}

    grid::LevelSet set;

    Result<> addFile(const QString &path, const QString &split)
    {
        const std::string name = QFileInfo(path).completeBaseName().toStdString();
        Entries entries;
        if (isSokobanFile(path)) {
            ES_ASSIGN_OR_RETURN(entries, readText(path).and_then([&](const QString &text) {
                return parseSokoban(text, path, m_rules);
            }));
        } else {
            ES_ASSIGN_OR_RETURN(grid::Level level, readLevel(path));
            entries.push_back({name, std::move(level)});
        }
        for (grid::LevelSet::Entry &entry : entries) {
            entry.id = entries.size() == 1 ? name : name + '-' + entry.id;
            ES_RETURN_IF_FAILED(add(split, std::move(entry)));
        }
        return {};
    }

    Result<> addFolder(const QDir &folder)
    {
        for (const QString &split : splitFoldersIn(folder)) {
            for (const QString &path : levelFilesIn(folder.filePath(split)))
                ES_RETURN_IF_FAILED(addFile(path, split.isEmpty() ? "default" : split));
        }
        return set.splits.empty()
                   ? fail(ErrorCode::NotFound, "This folder has no level.",
                          "Put .yaml or .xsb files into it, or into a folder for each split.", folder.path())
                   : Result<>();
    }

    Result<> addMazes(const YamlValue &mazes)
    {
        constexpr qint64 usualSide = 9;
        ES_RETURN_IF_FAILED(mazes.allowOnly({"rows", "columns", "seed", "train", "test"}));
        ES_ASSIGN_OR_RETURN(const qint64 rows, mazes["rows"].wholeNumber(usualSide));
        ES_ASSIGN_OR_RETURN(const qint64 columns, mazes["columns"].wholeNumber(usualSide));
        ES_ASSIGN_OR_RETURN(qint64 seed, mazes["seed"].wholeNumber(0));
        if (std::min(rows, columns) < 3 || std::max(rows, columns) > grid::Level::maxSide)
            return mazes.complaint(
                compose("A maze has from 3 to %1 rows and columns.", grid::Level::maxSide));
        // The test split comes first, so that it stays the same when more mazes are trained on.
        std::set<std::vector<std::u32string>> made;
        for (const auto &[split, usual] : {std::pair("test", 100), std::pair("train", 1000)}) {
            constexpr int mostRepeats = 1000;
            ES_ASSIGN_OR_RETURN(qint64 wanted, mazes[split].wholeNumber(usual));
            for (int repeats = 0; wanted > 0; ++seed) {
                const auto [map, isNew] =
                    made.insert(grid::mazeRows(static_cast<int>(rows), static_cast<int>(columns), seed));
                repeats = isNew ? 0 : repeats + 1;
                if (repeats == mostRepeats)
                    return mazes.complaint(
                        compose("Only %1 different mazes of this size were found.", made.size()),
                        "Make the mazes larger, or ask for fewer under train and test.");
                if (isNew) {
                    ES_RETURN_IF_FAILED(
                        add(split, {"maze-" + std::to_string(seed), levelWithMap(*map, m_rules)}));
                    --wanted;
                }
            }
        }
        std::ranges::reverse(set.splits);
        return set.splits.empty() ? mazes.complaint("Both splits of the mazes are empty.") : Result<>();
    }

private:
    Result<> add(const QString &split, grid::LevelSet::Entry entry)
    {
        m_cells += std::ssize(entry.level.tiles);
        if (m_cells > mostCellsOfASet)
            return fail(ErrorCode::InvalidInput,
                        compose("The levels have more than the limit of %1 cells in all.", mostCellsOfASet));
        if (set.splits.empty() || set.splits.back().name != split.toStdString())
            set.splits.push_back({split.toStdString(), {}});
        // Two files may differ only in their suffix, and two splits may have the same names.
        for (const std::string own = entry.id; !m_ids.insert(entry.id).second;)
            entry.id =
                compose("%1-%2%3", split, own, entry.id == own ? QString() : compose("-%1", m_ids.size()))
                    .toStdString();
        set.splits.back().entries.push_back(std::move(entry));
        return {};
    }

    const WrittenLevel m_rules;
    qint64 m_cells = 0;
    std::set<std::string> m_ids;
};

Result<grid::Level> sokobanLevel(QStringList lines, const WrittenLevel &rules)
{
    const qsizetype width = std::ranges::max(lines, {}, &QString::size).size();
    if (std::max(width, lines.size()) > grid::Level::maxSide)
        return fail(ErrorCode::InvalidInput,
                    compose("The level is larger than the limit of %1 × %1.", grid::Level::maxSide));
    const QString all = lines.join(QString());
    const qsizetype boxes = all.count('$') + all.count('*');
    const qsizetype targets = all.count('.') + all.count('*') + all.count('+');
    if (all.count('@') + all.count('+') != 1)
        return fail(ErrorCode::InvalidInput, "A Sokoban level needs exactly one player, @ or +.");
    if (boxes < targets || targets == all.count('*'))
        return fail(ErrorCode::InvalidInput,
                    compose("The level has %1 for %2, of which %3 are open.",
                            boxes == 1 ? "1 box" : compose("%1 boxes", boxes), counted(targets, "target"),
                            targets - all.count('*')),
                    "Give it an open target, and a box for each target.");
    using enum grid::Kind;
    WrittenLevel sokoban{rules.level, {}, {{U'#', {Wall, rules.level.edgeReward}}}};
    for (const auto &[symbol, kind] : {std::pair(U' ', Floor),
                                       {U'-', Floor},
                                       {U'_', Floor},
                                       {U'$', Box},
                                       {U'.', Target},
                                       {U'*', BoxOnTarget}})
        sokoban.legend[symbol] = {kind, rules.level.stepReward};
    grid::Level level = levelWithMap(
        mapped<std::vector<std::u32string>>(
            lines, [&](const QString &line) { return line.leftJustified(width).toStdU32String(); }),
        sokoban);
    if (all.contains('+'))
        level.tiles[level.indexOf(level.starts.front())].kind = Target;
    return level;
}

} // namespace

Result<std::vector<grid::LevelSet::Entry>> parseSokoban(const QString &text, const QString &path,
                                                        const WrittenLevel &rules)
{
    static const QRegularExpression row(R"(\A[ _-]*[#*][#@+$*. _-]*\z)");
    static const QRegularExpression wallAtStart(R"(\A[ _-]*##)");
    Entries entries;
    QStringList rows;
    const QStringList lines = text.split('\n') << QString();
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QString line = QString(lines[index]).remove(QRegularExpression(R"(\s+\z)"));
        if (line.contains(row)) {
            rows << line;
            continue;
        }
        if (line.contains(wallAtStart)
            || (!rows.isEmpty() && line.trimmed().startsWith('#') && line.endsWith('#')))
            return fail(ErrorCode::InvalidInput, "This row has a symbol that Sokoban does not have.",
                        "Use # wall, @ player, $ box, . target, * box on a target or + player on a target.",
                        compose("%1:%2", path, index + 1));
        if (rows.isEmpty())
            continue;
        const QString place = compose("%1:%2", path, index + 1 - rows.size());
        Result<grid::Level> level = sokobanLevel(std::exchange(rows, {}), rules);
        if (!level)
            return fail(level.error().code, level.error().message, level.error().hint, place);
        entries.push_back({std::to_string(entries.size() + 1), std::move(*level)});
    }
    if (entries.empty())
        return fail(ErrorCode::InvalidInput, "This file has no Sokoban level.", {}, path);
    return entries;
}

bool holdsLevels(const QString &folder)
{
    return std::ranges::any_of(splitFoldersIn(folder), [&](const QString &split) {
        return !levelFilesIn(QDir(folder).filePath(split)).isEmpty();
    });
}

Result<Levels> readLevels(const QString &path)
{
    const QFileInfo file(path);
    const bool isBare = file.isDir() || isSokobanFile(path);
    ES_ASSIGN_OR_RETURN(const YamlValue root,
                        isBare ? YamlValue::parse("version: 1", path) : YamlValue::read(path));
    if (!isBare && !root["levels"].exists() && !root["mazes"].exists())
        return readLevel(path);
    ES_ASSIGN_OR_RETURN(WrittenLevel rules, readLevelRules(root));
    if (root["map"].exists() || (root["levels"].exists() && root["mazes"].exists()))
        return root[root["mazes"].exists() ? "mazes" : "levels"].complaint(
            "A level file has only one of map, levels and mazes.");
    if (root["levels"].exists() && root["levels"].text().trimmed().isEmpty())
        return root["levels"].notA("the name of one folder or file", "For example: levels: levels");
    // An agent cannot learn many maps without seeing them, and a box that is stuck would never end the
    // episode.
    constexpr int usualLimit = 500;
    rules.level.sight = root["show_map"].exists() ? rules.level.sight : grid::Level::wholeMap;
    rules.level.maxSteps = root["max_steps"].exists() ? rules.level.maxSteps : usualLimit;

    SetReader reader(std::move(rules));
    const QString named = isBare ? path : file.dir().filePath(root["levels"].text().trimmed());
    const Result<> read = root["mazes"].exists()      ? reader.addMazes(root["mazes"])
                          : QFileInfo(named).isFile() ? reader.addFile(named, "default")
                                                      : reader.addFolder(named);
    return read.map([&] { return Levels(std::move(reader.set)); });
}

} // namespace es
