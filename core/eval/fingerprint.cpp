#include "fingerprint.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/project/levelset.h"
#include "core/project/openappfile.h"
#include "core/runner/sourcewatcher.h"

#include <QRegularExpression>

namespace es {

namespace {

/// Never empty, so that a file which appears or goes is a change. SQLite may hold rows in a second file.
QString dataMarkOf(const QString &path)
{
    constexpr qint64 mostRead = 16 * limits::mebibyte;
    if (QFileInfo(path).isDir()) {
        QStringList names = QDir(path).entryList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name);
        names.removeIf([&](const QString &name) { return isGeneratedFolder(path + '/' + name); });
        return shortHash(names.join('/').toUtf8());
    }
    QByteArray marks;
    for (const QFileInfo &info : {QFileInfo(path), QFileInfo(path + "-wal")}) {
        QFile file(info.filePath());
        if (info.size() > mostRead)
            marks += compose("%1 %2", info.size(), info.lastModified().toMSecsSinceEpoch()).toUtf8();
        else if (info.isFile() && file.open(QIODevice::ReadOnly))
            marks += file.readAll();
    }
    return shortHash(marks);
}

QString markOf(const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    if (file.size() > limits::mebibyte)
        return dataMarkOf(path);
    // Line ends and a byte order mark do not count as a change. A file that is not text is read as Latin-1.
    const QByteArray bytes = file.readAll();
    return shortHash(
        decodeText(bytes, path).value_or(withPlainLineEnds(QString::fromLatin1(bytes))).toUtf8());
}

void addFilesIn(const QDir &folder, QStringList &files)
{
    constexpr qsizetype mostFiles = 20'000;
    for (const QFileInfo &entry : folder.entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name)) {
        const QString path = entry.filePath();
        if (files.size() >= mostFiles)
            return;
        if (entry.isDir() && !entry.isSymLink() && !isGeneratedFolder(path))
            addFilesIn(QDir(path), files);
        else if (entry.isFile())
            files.append(path);
    }
}

/// Maps each source file to its text. An Inspect task is not part of the environment, and is left out.
QMap<QString, QString> sourcesAmong(const QStringList &files)
{
    QMap<QString, QString> sources;
    for (const QString &path : files) {
        const QString text = isSourceFile(path) ? skimText(path) : QString();
        if (isSourceFile(path) && !(text.contains("inspect_ai") && text.contains("@task")))
            sources.insert(path, text);
    }
    return sources;
}

/// The texts in quotes that could name a file or a variable, and the fields of Pydantic's settings.
QSet<QString> namesIn(const QMap<QString, QString> &sources)
{
    static const QRegularExpression quoted(R"(["'/]([\w.-]{1,100})(?=["']))");
    static const QRegularExpression field(R"(^\s+(\w+)\s*:)", QRegularExpression::MultilineOption);
    QSet<QString> names;
    for (const QString &text : sources) {
        for (const QRegularExpressionMatch &match : quoted.globalMatch(text))
            names.insert(match.captured(1));
        for (const QRegularExpressionMatch &match :
             field.globalMatch(text.contains("BaseSettings") ? text : QString()))
            names.insert(match.captured(1).toUpper());
    }
    return names;
}

/// The modules that a Python file imports from `folder`, or from beside itself, and theirs in turn.
void addImports(const QString &path, const QDir &folder, FileMarks &marks)
{
    static const QRegularExpression statement(R"((?m)^\s*(?:from\s+([\w.]+)\s+)?import\s+\(?([\w., ]+))");
    const QString text = skimText(path);
    for (const QRegularExpressionMatch &match : statement.globalMatch(text)) {
        const QString package = match.captured(1);
        const QDir base = package.startsWith('.') ? QFileInfo(path).dir() : folder;
        QStringList modules{package};
        for (const QString &name : match.captured(2).split(','))
            modules.append(package + '.' + name.trimmed().section(' ', 0, 0));
        for (const QString &module : std::as_const(modules)) {
            const QString stem = base.filePath(module.split('.', Qt::SkipEmptyParts).join('/'));
            for (const QString &file : {stem + ".py", stem + "/__init__.py"}) {
                if (!module.isEmpty() && QFileInfo(file).isFile() && !marks.contains(file)) {
                    marks.insert(file, markOf(file));
                    addImports(file, folder, marks);
                }
            }
        }
    }
}

/// The variables that change how a browser environment in this process plays.
Variables browserVariablesOf(const Target &target)
{
    const std::optional<Project> project = target.readProject();
    const bool isBrowser = project ? project->kind == Project::Kind::OpenApp
                                   : target.isBuiltIn() && target.location == "openapp";
    if (!isBrowser)
        return {};
    Variables variables = openAppVariables(project ? project->variables : Variables());
    variables.remove("OPENAPP_HEADLESS");
    variables.remove("OPENAPP_MAX_SESSIONS");
    return variables;
}

/// Describes a level's rules, whatever its comments, symbols and layout.
QString levelMark(const grid::Level &level)
{
    QStringList parts{compose("%1 %2 %3 %4 %5", level.columns, level.stepReward, level.edgeReward, level.slip,
                              level.maxSteps)};
    for (const grid::Position start : level.starts)
        parts.append(toQString(level.indexOf(start)));
    for (const grid::Tile &tile : level.tiles)
        parts.append(
            toQString(static_cast<int>(tile.kind)) + (tile.endsEpisode ? "!" : ":") + toQString(tile.reward)
            + (tile.kind == grid::Kind::Portal ? toQString(static_cast<int>(tile.sign)) : QString()));
    if (level.sight > 0 || level.isPuzzle())
        parts.append(compose("%1 %2 %3", level.sight, level.targetReward, level.solvedReward));
    return parts.join(' ');
}

QString levelPathOf(const Target &target)
{
    const std::optional<Project> project = target.readProject();
    return project && project->kind == Project::Kind::Grid ? project->rulesPath : target.levelFile();
}

} // namespace

std::shared_ptr<const grid::LevelSet> levelSetOf(const Target &target)
{
    const QString path = levelPathOf(target);
    Result<Levels> levels = path.isEmpty() ? Levels() : readLevels(path);
    auto *set = levels ? std::get_if<grid::LevelSet>(&*levels) : nullptr;
    return set ? std::make_shared<const grid::LevelSet>(std::move(*set)) : nullptr;
}

QString levelTextOf(const Target &target, const BuiltIns &builtIns)
{
    if (target.isBuiltIn()) {
        const auto builtIn = std::ranges::find(builtIns, target.location, &BuiltIn::name);
        return builtIn == builtIns.end() ? QString() : builtIn->level;
    }
    const QString path = levelPathOf(target);
    const QString text = QFileInfo(path).isFile() ? skimText(path) : QString();
    return levelIn(text) ? text : QString();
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
    // The launcher derives the reset's schema from the source, which has marks of its own.
    Json schemas = description.schemas;
    if (const std::optional<Project> project = target.readProject();
        project && project->kind == Project::Kind::Python && !description.isPlain() && schemas.is_object())
        schemas.erase("reset");
    QStringList marks{jsonText(schemas), jsonText(header.tools),
                      jsonText(member(description.metadata, "name")),
                      jsonText(member(description.metadata, "version"))};
    if (target.projectFolder().isEmpty())
        marks.append(target.isPlugin() ? markOf(target.location) : target.text());
    if (const auto set = levelSetOf(target)) {
        for (const grid::LevelSet::Split &split : set->splits) {
            for (const grid::LevelSet::Entry &entry : split.entries)
                marks.append(shortHash(levelMark(entry.level).toUtf8()));
        }
    }
    Variables all = browserVariablesOf(target);
    all.insert(variables);
    for (const auto &[name, value] : all.asKeyValueRange())
        marks.append(name + '=' + value);
    return shortHash(marks.join('\n').toUtf8());
}

ProjectFiles::ProjectFiles(const Target &target)
    : m_project(target.readProject()),
      m_root(QDir(m_project ? m_project->folder : target.location).canonicalPath())
{
    if (m_project && m_project->hasCode())
        addFilesIn(m_root, m_files);
    m_sources = sourcesAmong(m_files);
}

FileMarks ProjectFiles::sourceMarks() const
{
    FileMarks marks;
    for (const QString &path : m_sources.keys())
        marks.insert(m_root.relativeFilePath(path), markOf(path));
    if (m_project && m_project->kind == Project::Kind::OpenApp)
        marks.insert(QFileInfo(m_project->rulesPath).fileName(), markOf(m_project->rulesPath));
    return marks;
}

FileMarks ProjectFiles::inputMarks(const Variables &variables, const QStringList &known) const
{
    static const QRegularExpression readNatively(
        R"(\.(parquet|arrow|feather|duckdb|h5|hdf5|safetensors|onnx)\z)");
    static const QRegularExpression ofTheMachine(
        R"(\A(_|PATH|HOME|USER|PWD|SHELL|TERM|LANG|DISPLAY|HOST|HOSTNAME|PORT|TMPDIR|(XDG|SSH)_\w+)\z)");
    if (!m_project || !m_project->hasCode())
        return {};
    const QSet<QString> names = namesIn(m_sources);
    QStringList paths = known + QStringList{".env"};
    paths.removeIf([](const QString &key) { return key.startsWith('$'); });
    for (const QString &path : m_files) {
        if (names.contains(path.section('/', -1)) && !isSourceFile(path)
            && (m_project->kind == Project::Kind::Cpp || path.contains(readNatively)))
            paths.append(m_root.relativeFilePath(path));
    }
    FileMarks marks;
    for (const QString &path : std::as_const(paths))
        marks.insert(path, dataMarkOf(m_root.filePath(path)));
    // The names in `variables` are in the fingerprint, and the project gets no other credential.
    const QProcessEnvironment inherited = inheritedVariables(InheritedCredentials::None);
    for (const QString &name : inherited.keys()) {
        if ((names.contains(name) || m_project->variables.contains(name)) && !variables.contains(name)
            && !name.contains(ofTheMachine))
            marks.insert('$' + name, shortHash(inherited.value(name).toUtf8()));
    }
    return marks;
}

void InputFiles::noteUse(const QString &path, bool isWritten)
{
    const QString whole = QDir::cleanPath(m_folder.filePath(path));
    const bool isOutside = !whole.startsWith(m_folder.path() + '/');
    // The project's folder and those above it also hold runs. What has changed outside it since the start is
    // the work of a program that the environment ran.
    if (isWritten || (m_folder.path() + '/').startsWith(whole + '/')
        || (isOutside && QFileInfo(whole).lastModified() > m_start)) {
        for (QString part = whole; part.contains('/'); part = part.section('/', 0, -2))
            m_written.insert(m_folder.relativeFilePath(part));
    } else {
        m_unmarked.append(m_folder.relativeFilePath(whole));
    }
}

bool InputFiles::addTo(RunHeader &header)
{
    const FileMarks before = header.inputs;
    for (const QString &path : std::exchange(m_unmarked, {})) {
        if (!header.sources.contains(path) && !header.inputs.contains(path) && !m_written.contains(path))
            header.inputs.insert(path, dataMarkOf(m_folder.filePath(path)));
    }
    for (const QString &path : std::as_const(m_written))
        header.inputs.remove(path);
    return header.inputs != before;
}

FileMarks policyMarksOf(const PolicySettings &policy)
{
    // Other files that the command names do not count, since one may be its log.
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
        if (path.endsWith(".py"))
            addImports(path, QFileInfo(path).dir(), marks);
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
    QStringList changed =
        changedFiles(before.sources, after.sources) + changedFiles(before.inputs, after.inputs);
    // A variable that is set for only one of the two.
    for (const QString &key : before.inputs.isEmpty() || after.inputs.isEmpty()
                                  ? QStringList()
                                  : before.inputs.keys() + after.inputs.keys()) {
        if (key.startsWith('$') && before.inputs.contains(key) != after.inputs.contains(key))
            changed.append(key);
    }
    for (const QString &name : before.variables.keys() + after.variables.keys()) {
        if (before.fingerprint != after.fingerprint
            && before.variables.value(name) != after.variables.value(name))
            changed.append('$' + name);
    }
    changed.removeDuplicates();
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

Result<> requireSameExperiment(const RunHeader &earlier, const RunHeader &later)
{
    QStringList keys = earlier.settings.differencesInPlay(later.settings);
    // A server at an address names its model only once it is asked.
    if (earlier.settings.policy.model.isEmpty() || later.settings.policy.model.isEmpty())
        keys.removeAll("model");
    const auto nounFor = [](const QString &key) {
        return key == "rollouts" ? "number of rollouts" : key == "tasks" ? "list of tasks" : key;
    };
    if (!keys.isEmpty())
        return fail(ErrorCode::Usage,
                    compose("A run cannot be resumed with another %1.", mapped(keys, nounFor).join(" and ")),
                    "Its episodes would not belong together. Start a new run.");
    const QStringList policyChanges = changedFiles(earlier.policyFiles, later.policyFiles);
    const QString change = policyChanges.isEmpty()
                               ? environmentChange(earlier, later)
                               : compose("The policy's %1 has changed.", policyChanges.first());
    if (change.isEmpty())
        return {};
    return fail(
        ErrorCode::Mismatch, change,
        "The run's episodes would not belong together. Undo the change, give the same variables, or start a "
        "new run.");
}

} // namespace es
