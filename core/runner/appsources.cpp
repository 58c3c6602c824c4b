#include "appsources.h"

#include "launchplan.h"

#include "core/base/files.h"
#include "core/base/limits.h"

#include <QDir>
#include <QRegularExpression>
#include <QSet>

namespace es {
namespace {

constexpr std::size_t mostSources = 2000;

/// `from a import b` gives a and a.b, since b may be a module. Leading dots stay.
QStringList modulesImportedBy(const QString &text)
{
    static const QRegularExpression statement(
        R"((?:^|[:;])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^)]*\)|(?:\\\n|[^\n;#])+))",
        QRegularExpression::MultilineOption);
    static const QRegularExpression name(R"((?:\A|[(,])(?:\s|\\|#.*)*([\w.]+))");
    QStringList modules;
    for (const QRegularExpressionMatch &match : statement.globalMatch(text)) {
        const QString from = match.captured(1);
        const QString prefix = from.isEmpty() || from.endsWith('.') ? from : from + '.';
        for (const QRegularExpressionMatch &imported : name.globalMatch(match.captured(2)))
            modules.append(prefix + imported.captured(1));
        if (!from.isEmpty())
            modules.append(from);
    }
    return modules;
}

class SourceWalk
{
public:
    explicit SourceWalk(const Project &project) : m_root(project.folder) {}

    std::vector<AppSource> fromApps(const LaunchPlan &plan)
    {
        m_ownNames = {plan.package.section('.', -1), m_root.dirName()};
        for (const QString &target : plan.targets) {
            const bool isTheApp = m_sources.empty();
            for (const QString &path : filesOfModule(target.section(':', 0, 0), m_root))
                add({.path = path, .isImported = isTheApp});
            followImports();
        }
        // Following a source may add more sources, so this loop uses an index.
        for (std::size_t followed = 0; followed < m_sources.size();) {
            followNames(AppSource(m_sources[followed++]));
            followImports();
        }
        return m_sources;
    }

    std::vector<AppSource> matching(const QString &pattern)
    {
        for (const QString &path : allFiles().filter(QRegularExpression(pattern)))
            add({path});
        return m_sources;
    }

private:
    void add(AppSource source)
    {
        static const QRegularExpression comment(R"(^[ \t]*(#|//).*)", QRegularExpression::MultilineOption);
        const QFileInfo file(source.path = QDir::cleanPath(source.path));
        if (m_seen.contains(source.path) || m_sources.size() == mostSources || !file.isFile()
            || file.size() > limits::mebibyte)
            return;
        m_seen.insert(source.path);
        source.text = skimText(source.path).remove(comment);
        source.modules = source.isPython() ? modulesImportedBy(source.text) : QStringList();
        m_sources.push_back(std::move(source));
    }

    void followImports()
    {
        for (; m_followed < m_sources.size(); ++m_followed) {
            const AppSource source = m_sources[m_followed];
            m_extendsPath = m_extendsPath || source.text.contains("sys.path");
            for (const QString &module : source.modules) {
                for (const QString &path : filesOfModule(module, QFileInfo(source.path).dir()))
                    add({.path = path, .importer = source.path, .isImported = source.isImported});
            }
        }
    }

    /// Adds the settings that `source` reads, the scripts that it starts, and the modules it loads by name.
    void followNames(const AppSource &source)
    {
        static const QRegularExpression readable(R"(\.(py|sh|ya?ml|toml|ini|cfg|json)\z)");
        static const QRegularExpression loadsByName(
            R"(\b(import_module|__import__|spec_from_file_location|iter_modules|walk_packages|run_path)\()");
        if (!source.isPython())
            return;
        if (source.text.contains(loadsByName))
            matching(R"((?<!/inference|/client)\.py\z)");
        for (const auto &literal : source.literals()) {
            for (const QString &word : literal.first.split(' ').filter(readable)) {
                for (const QString &path : allFiles()) {
                    if (path.endsWith('/' + word.section('/', -1)))
                        add({path});
                }
            }
        }
    }

    /// Returns a module's file, and the __init__.py of each package around it, which runs first.
    static QStringList filesBelow(const QDir &base, const QStringList &parts)
    {
        const QString stem = base.filePath(parts.join('/'));
        QStringList files{stem + "/__init__.py"};
        if (!parts.isEmpty() && !QFileInfo::exists(files.first()))
            files = {stem + ".py"};
        if (!QFileInfo::exists(files.first()))
            return {};
        for (qsizetype depth = 1; depth < parts.size(); ++depth)
            files.append(base.filePath(parts.first(depth).join('/') + "/__init__.py"));
        return files;
    }

    QStringList filesOfModule(const QString &module, const QDir &importersFolder)
    {
        static const QRegularExpression named("[^.]|\\z");
        const QStringList parts = module.split('.', Qt::SkipEmptyParts);
        if (const qsizetype dots = module.indexOf(named); dots > 0)
            return filesBelow(QDir(importersFolder.filePath(QString("../").repeated(dots - 1))), parts);
        for (const QString &name : std::as_const(m_ownNames)) {
            if (const qsizetype at = parts.indexOf(name); at >= 0 && (at == 0 || parts.first() == "envs")) {
                if (const QStringList files = filesBelow(m_root, parts.mid(at + 1)); !files.isEmpty())
                    return files + QStringList(m_root.filePath("__init__.py"));
            }
        }
        QStringList bases{".", "src", "server", importersFolder.path()};
        if (m_extendsPath)
            bases << ".." << "../.." << "../../.." << m_root.entryList(QDir::Dirs | QDir::NoDotAndDotDot);
        for (const QString &base : std::as_const(bases)) {
            if (QStringList files = filesBelow(QDir(m_root.filePath(base)), parts); !files.isEmpty())
                return files;
        }
        return {};
    }

    /// Lists the project's files, those nearest the root first, as far as a quick search reaches.
    const QStringList &allFiles()
    {
        constexpr qsizetype mostFiles = 5000;
        for (; !m_unlisted.isEmpty() && m_files.size() < mostFiles; m_unlisted.removeFirst()) {
            for (const QFileInfo &entry :
                 QDir(m_unlisted.first()).entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot)) {
                if (entry.isFile())
                    m_files.append(entry.filePath());
                else if (!entry.isSymLink() && entry.fileName() != "tests"
                         && !isGeneratedFolder(entry.filePath()))
                    m_unlisted.append(entry.filePath());
            }
        }
        return m_files;
    }

    const QDir m_root;
    QStringList m_ownNames;
    std::vector<AppSource> m_sources;
    QSet<QString> m_seen;
    std::size_t m_followed = 0;
    bool m_extendsPath = false;
    QStringList m_unlisted{m_root.path()};
    QStringList m_files;
};

} // namespace

bool AppSource::imports(const QString &module) const
{
    return std::ranges::any_of(
        modules, [&](const QString &each) { return each == module || each.startsWith(module + '.'); });
}

std::vector<std::pair<QString, QString>> AppSource::literals() const
{
    static const QRegularExpression literal(R"re((?|"([^"\\]*)"|'([^'\\]*)'))re");
    constexpr qsizetype longestName = 200;
    std::vector<std::pair<QString, QString>> found;
    for (const QString &line : text.split('\n')) {
        for (const QRegularExpressionMatch &match : literal.globalMatch(line)) {
            if (match.capturedLength(1) > 0 && match.capturedLength(1) <= longestName)
                found.emplace_back(match.captured(1), line);
        }
    }
    return found;
}

std::vector<AppSource> appSourcesOf(const Project &project)
{
    if (project.kind == Project::Kind::Cpp)
        return SourceWalk(project).matching(R"(\.(c|cc|cpp|cxx|h|hh|hpp)\z)");
    if (project.kind != Project::Kind::Python)
        return {};
    return LaunchPlan::make(project, Pyproject::read(project.folder).value_or(Pyproject()))
        .map([&](const LaunchPlan &plan) { return SourceWalk(project).fromApps(plan); })
        .value_or(std::vector<AppSource>());
}

} // namespace es
