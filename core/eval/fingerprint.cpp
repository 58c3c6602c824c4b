#include "fingerprint.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/project/levelfile.h"
#include "core/runner/sourcewatcher.h"

#include <QDir>

namespace es {

namespace {

void addSourceMarks(const QDir &folder, QStringList &marks)
{
    constexpr qsizetype mostFiles = 4000;
    for (const QFileInfo &entry : folder.entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name)) {
        const QString path = entry.filePath();
        if (marks.size() >= mostFiles)
            return;
        if (entry.isDir() && !entry.isSymLink() && !isGeneratedFolder(path))
            addSourceMarks(QDir(path), marks);
        else if (entry.isFile() && isSourceFile(path))
            marks.append(entry.fileName() + shortHash(readText(path).value_or(QString()).toUtf8()));
    }
}

/// Its rules, whatever its comments, symbols and layout.
QString levelMark(const grid::Level &level)
{
    QStringList parts{compose("%1 %2 %3 %4 %5", level.columns, level.stepReward, level.edgeReward, level.slip,
                              level.maxSteps)};
    for (const grid::Position start : level.starts)
        parts.append(toQString(level.indexOf(start)));
    for (const grid::Tile &tile : level.tiles)
        parts.append(toQString(static_cast<int>(tile.kind)) + (tile.endsEpisode ? "!" : ":")
                     + toQString(tile.reward));
    return parts.join(' ');
}

} // namespace

QString levelTextOf(const Target &target, const BuiltIns &builtIns)
{
    if (target.kind == Target::Kind::BuiltIn) {
        const auto builtIn = std::ranges::find(builtIns, target.location, &BuiltIn::name);
        return builtIn == builtIns.end() ? QString() : builtIn->level;
    }
    const QString path = target.kind == Target::Kind::Project
                             ? Project::open(target.location).map(&Project::levelPath).value_or(QString())
                             : target.location;
    return target.isEditable() && !path.isEmpty() ? readText(path).value_or(QString()) : QString();
}

std::optional<grid::Level> levelIn(const QString &text)
{
    Result<grid::Level> level = parseLevel(text, {});
    return level ? std::optional(std::move(*level)) : std::nullopt;
}

QString sourceFingerprintOf(const Target &target)
{
    QStringList marks;
    if (target.kind == Target::Kind::Project)
        addSourceMarks(QDir(target.location), marks);
    return marks.join('\n');
}

QString fingerprintOf(const Target &target, const Description &description, const Json &tools,
                      const QString &level, const Variables &variables)
{
    if (const std::optional<grid::Level> rules = levelIn(level))
        return shortHash(levelMark(*rules).toUtf8());
    QStringList marks{jsonText(description.schemas), jsonText(tools),
                      jsonText(member(description.metadata, "name")),
                      jsonText(member(description.metadata, "version"))};
    if (target.kind == Target::Kind::Project)
        marks.append(sourceFingerprintOf(target));
    else
        marks.append(target.kind == Target::Kind::Plugin
                         ? shortHash(readFile(target.location).value_or(QByteArray()))
                         : target.text());
    for (const auto &[name, value] : variables.asKeyValueRange())
        marks.append(name + '=' + value);
    return shortHash(marks.join('\n').toUtf8());
}

} // namespace es
