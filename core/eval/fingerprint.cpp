#include "fingerprint.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/project/levelfile.h"
#include "core/project/openappfile.h"
#include "core/runner/sourcewatcher.h"

#include <QDir>
#include <QRegularExpression>

namespace es {

namespace {

QString markOf(const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    // Weights may be gigabytes, and training leaves little of them as it was.
    if (file.size() > limits::mebibyte)
        return shortHash(QByteArray::number(file.size()) + file.read(limits::mebibyte));
    return shortHash(decodeText(file.readAll()).toUtf8());
}

void addSourceMarks(const QDir &root, const QDir &folder, FileMarks &marks)
{
    constexpr qsizetype mostFiles = 4000;
    for (const QFileInfo &entry : folder.entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name)) {
        const QString path = entry.filePath();
        if (marks.size() >= mostFiles)
            return;
        if (entry.isDir() && !entry.isSymLink() && !isGeneratedFolder(path))
            addSourceMarks(root, QDir(path), marks);
        else if (entry.isFile() && isSourceFile(path)
                 && !readFile(path).value_or(QByteArray()).contains("inspect_ai"))
            marks.insert(root.relativeFilePath(path), markOf(path));
    }
}

std::optional<Project> projectOf(const Target &target)
{
    if (target.kind != Target::Kind::Project)
        return std::nullopt;
    const Result<Project> project = Project::open(target.location);
    return project ? std::optional(*project) : std::nullopt;
}

/// Those that change how a browser environment in this process plays.
Variables browserVariablesOf(const Target &target)
{
    const std::optional<Project> project = projectOf(target);
    const bool isBrowser = project ? project->kind == Project::Kind::OpenApp
                                   : target.kind == Target::Kind::BuiltIn && target.location == "openapp";
    if (!isBrowser)
        return {};
    Variables variables = openAppVariables(project ? project->variables : Variables());
    variables.remove("OPENAPP_HEADLESS");
    variables.remove("OPENAPP_MAX_SESSIONS");
    return variables;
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
    const std::optional<Project> project = projectOf(target);
    const QString path = target.kind != Target::Kind::Project              ? target.location
                         : project && project->kind == Project::Kind::Grid ? project->rulesPath
                                                                           : QString();
    return target.isEditable() && !path.isEmpty() ? readText(path).value_or(QString()) : QString();
}

std::optional<grid::Level> levelIn(const QString &text)
{
    Result<grid::Level> level = parseLevel(text, {});
    return level ? std::optional(std::move(*level)) : std::nullopt;
}

QString fingerprintOf(const Target &target, const RunHeader &header, const Variables &variables)
{
    if (const std::optional<grid::Level> rules = levelIn(header.level))
        return shortHash(levelMark(*rules).toUtf8());
    const Description &description = header.environment.description;
    QStringList marks{jsonText(description.schemas), jsonText(header.tools),
                      jsonText(member(description.metadata, "name")),
                      jsonText(member(description.metadata, "version"))};
    if (target.kind != Target::Kind::Project)
        marks.append(target.kind == Target::Kind::Plugin ? markOf(target.location) : target.text());
    Variables all = browserVariablesOf(target);
    all.insert(variables);
    for (const auto &[name, value] : all.asKeyValueRange())
        marks.append(name + '=' + value);
    return shortHash(marks.join('\n').toUtf8());
}

FileMarks sourceMarksOf(const Target &target)
{
    FileMarks marks;
    const std::optional<Project> project = projectOf(target);
    if (project && project->hasCode())
        addSourceMarks(QDir(target.location), QDir(target.location), marks);
    else if (project && project->kind == Project::Kind::OpenApp)
        marks.insert(QFileInfo(project->rulesPath).fileName(), markOf(project->rulesPath));
    return marks;
}

FileMarks policyMarksOf(const PolicySettings &policy)
{
    // Not any file that it names, since it may write a log.
    static const QRegularExpression codeOrWeights(
        R"(\.(py|sh|js|mjs|rb|pl|lua|jl|r|pt|pth|ckpt|safetensors|gguf|onnx|pkl|npz|zip)\z)",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression shellWord(R"re('([^']*)'|"([^"]*)"|([^\s='"]+))re");
    const QDir folder(policy.folder);
    FileMarks marks;
    const auto add = [&](const QString &named) {
        const QString path = absolutePath(named.startsWith('~') ? named : folder.filePath(named));
        if (QFileInfo(path).isFile())
            marks.insert(path, markOf(path));
    };
    if (policy.kind() == PolicySettings::Kind::Recorded)
        add(policy.argument());
    if (policy.kind() != PolicySettings::Kind::Program)
        return marks;
    for (const QRegularExpressionMatch &match : shellWord.globalMatch(policy.argument())) {
        const QString word = match.captured(match.lastCapturedIndex());
        if (word.contains(codeOrWeights) || word.startsWith("./"))
            add(word);
    }
    return marks;
}

QStringList changedFiles(const FileMarks &before, const FileMarks &after)
{
    QStringList changed;
    for (const auto &[path, mark] : before.asKeyValueRange()) {
        if (after.value(path, mark) != mark)
            changed.append(path);
    }
    return changed;
}

QString environmentChange(const RunHeader &before, const RunHeader &after)
{
    QStringList changed = changedFiles(before.sources, after.sources);
    changed.removeIf([&](const QString &name) {
        const QString path = after.environment.target + '/' + name;
        return before.policyFiles.contains(path) || after.policyFiles.contains(path);
    });
    if (changed.isEmpty() && before.fingerprint == after.fingerprint)
        return {};
    if (before.environment.target != after.environment.target)
        return compose("The environments differ: %1 and %2.", before.environment.target,
                       after.environment.target);
    return changed.isEmpty()
               ? "The environment has changed."
               : compose("The environment has changed: %1.", shortened(changed.join(", "), 200));
}

} // namespace es
