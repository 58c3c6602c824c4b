#include "selection.h"

#include "git.h"
#include "ignorefile.h"
#include "leaks.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/hub/download.h"

#include <QDir>
#include <QStandardPaths>

namespace es {
namespace {

constexpr const char *secretReason = "looks like a secret";

struct NamedIgnore
{
    std::optional<bool> ignores(const QFileInfo &entry) const
    {
        return file.ignores(entry.filePath().mid(folder.size() + 1), entry.isDir());
    }

    QString name;
    /// The folder that the patterns are relative to.
    QString folder;
    IgnoreFile file;
};
using Ignores = std::vector<NamedIgnore>;

Result<> addIgnoreFile(Ignores &to, const QString &path, const QString &name, const QString &folder,
                       IgnoreFile::Syntax syntax = IgnoreFile::Syntax::Git)
{
    if (path.isEmpty())
        return {};
    return readText(path).map([&](const QString &text) { to.push_back({name, folder, {text, syntax}}); });
}

/// Returns the name of an ignore file that leaves `entry` out. Of two with one name, the nearer decides.
QString ignoringFile(const Ignores &ignores, const QFileInfo &entry)
{
    QStringList decided;
    for (std::size_t index = ignores.size(); index-- > 0;) {
        const NamedIgnore &ignore = ignores[index];
        const std::optional<bool> verdict =
            decided.contains(ignore.name) ? std::nullopt : ignore.ignores(entry);
        if (verdict == true)
            return ignore.name;
        if (verdict)
            decided.append(ignore.name);
    }
    return {};
}

/// The ignore rules of the repository around the project, or none if they ignore the whole project.
Ignores gitRulesAbove(const QString &root)
{
    QStringList folders{root};
    while (!QFileInfo::exists(folders.first() + "/.git")) {
        if (folders.first().count('/') == 1)
            return {};
        folders.prepend(folders.first().section('/', 0, -2));
    }
    Ignores found;
    // Git reads these files as bytes, so a comment in another encoding must not cost a file its rules.
    const auto add = [&found](const QString &path, const QString &folder) {
        found.push_back({".gitignore", folder, {skimText(path), IgnoreFile::Syntax::Git}});
    };
    const QDir top(folders.first());
    const QString usualRules =
        QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/git/ignore";
    // In a worktree or a submodule, .git is a file that says where the repository is.
    for (const QString &path :
         {askGit(top.path(), {"config", "--path", "--get", "core.excludesFile"}).value(0, usualRules),
          askGit(top.path(), {"rev-parse", "--git-path", "info/exclude"}).value(0, ".git/info/exclude")})
        add(top.filePath(path), top.path());
    for (qsizetype index = 0; index + 1 < folders.size(); ++index) {
        add(folders[index] + "/.gitignore", folders[index]);
        if (!ignoringFile(found, QFileInfo(folders[index + 1])).isEmpty())
            return {};
    }
    return found;
}

bool isHiddenButWanted(const QString &name)
{
    static const QRegularExpression wanted(
        R"(\A\.(dockerignore|(python|node)-version|tool-versions|nvmrc|(git)?keep|env\.(example|sample|template))\z)",
        QRegularExpression::CaseInsensitiveOption);
    return name.contains(wanted);
}

QString reasonByKind(const QFileInfo &entry, const QString &path)
{
    const QString name = entry.fileName();
    const auto holds = [&](const char *mark) {
        return entry.isDir() && QFileInfo::exists(entry.filePath() + '/' + mark);
    };
    if (holds("pyvenv.cfg") || holds("conda-meta") || (entry.isDir() && (name == "venv" || name == ".venv")))
        return "virtual environment";
    if (name == "__pycache__" || name.endsWith(".pyc"))
        return "made by Python";
    if (entry.isHidden() && !isHiddenButWanted(name))
        return "hidden";
    if (name.endsWith('~'))
        return "an editor's backup";
    if (entry.isDir() && isGeneratedFolder(entry.filePath()))
        return "made by a tool";
    if (entry.isDir() && path == "outputs")
        return "the output of runs";
    return holds(runtimeFolder) ? "a staged build context" : QString();
}

class Walk
{
public:
    Walk(QString root, const Selection::Rules &rules) : m_root(std::move(root)), m_rules(rules) {}

    Result<Selection> run()
    {
        Ignores ignores = gitRulesAbove(m_root);
        Result<> walked =
            addIgnoreFile(ignores, m_rules.excludeFile, "--exclude", m_root, IgnoreFile::Syntax::Exclude)
                .and_then([&] {
                    return addIgnoreFile(m_docker, dockerIgnoreFileOf(m_root, m_rules.dockerfile),
                                         ".dockerignore", m_root, IgnoreFile::Syntax::Docker);
                })
                .and_then([&] { return visitFolder(m_root, ignores, false); });
        // The walk has not reached included files that lie in a folder which was left out.
        for (const QString &path : m_rules.included) {
            if (walked && !m_visited.contains(path) && !m_rules.skipped.contains(path))
                walked = visit(QFileInfo(m_root + '/' + path), {}, false);
        }
        dropLinksToWhatIsLeftOut();
        return walked.map([&] { return m_selection; });
    }

private:
    void dropLinksToWhatIsLeftOut()
    {
        QSet<QString> taken(m_rules.skipped.begin(), m_rules.skipped.end());
        for (const OutgoingFile &file : m_selection.files)
            taken.insert(file.path);
        std::erase_if(m_selection.files, [&](const OutgoingFile &file) {
            const QFileInfo entry(file.source);
            const QString target =
                entry.isSymLink() ? entry.canonicalFilePath().mid(m_root.size() + 1) : file.path;
            const bool isSecret = looksLikeSecretFile(target.section('/', -1));
            if ((taken.contains(target) && !isSecret) || m_rules.included.contains(file.path))
                return false;
            m_selection.leftOut.push_back(
                {file.path, isSecret ? secretReason : "link to what is left out", isSecret});
            return true;
        });
    }

    Result<> visitFolder(const QString &folder, Ignores ignores, bool isOverridden)
    {
        if (!QDir(folder).isReadable())
            return fail(ErrorCode::Io, "The folder cannot be read.", "Allow that, or name it in .hfignore.",
                        folder);
        for (const char *name : {".gitignore", ".hfignore"})
            ES_RETURN_IF_FAILED(addIgnoreFile(ignores, findFile(folder, {name}), name, folder));
        const auto everything = QDir::AllEntries | QDir::Hidden | QDir::System | QDir::NoDotAndDotDot;
        for (const QFileInfo &entry : QDir(folder).entryInfoList(everything, QDir::Name))
            ES_RETURN_IF_FAILED(visit(entry, ignores, isOverridden));
        return {};
    }

    Result<> visit(const QFileInfo &entry, const Ignores &ignores, bool isOverridden)
    {
        constexpr std::size_t maxFiles = 10'000;
        const QString path = entry.filePath().mid(m_root.size() + 1);
        if (m_rules.skipped.contains(path) || m_visited.contains(path))
            return {};
        m_visited.insert(path);
        const bool isIncluded = m_rules.included.contains(path);
        QString reason = isIncluded ? QString() : reasonForSafety(entry);
        if (reason.isEmpty() && !entry.isFile() && !entry.isDir())
            reason = "not a regular file";
        const bool obeysRules = reason.isEmpty() && !isIncluded && !isOverridden;
        if (obeysRules)
            reason = reasonByKind(entry, path);
        if (obeysRules && reason.isEmpty())
            reason = ignoringFile(ignores, entry);
        // Docker reads its own file, and lets an exception reach into a folder that it ignores.
        if (obeysRules && reason.isEmpty() && path.toLower() != ".dockerignore") {
            reason = ignoringFile(m_docker, entry);
            if (!reason.isEmpty() && entry.isDir() && m_docker.front().file.hasExceptions()) {
                const std::size_t files = m_selection.files.size();
                const std::size_t leftOut = m_selection.leftOut.size();
                if (Result<> inner = visitFolder(entry.filePath(), ignores, false);
                    !inner || m_selection.files.size() > files)
                    return inner;
                m_selection.leftOut.resize(leftOut);
                m_visited.removeIf([&](const QString &seen) { return seen.startsWith(path + '/'); });
            }
        }

        if (!reason.isEmpty())
            m_selection.leftOut.push_back(
                {entry.isDir() ? path + '/' : path, reason, reason == secretReason,
                 reason == secretReason ? filesThatLetPass(ignores, entry) : QStringList()});
        else if (entry.isDir())
            return visitFolder(entry.filePath(), ignores, isIncluded || isOverridden);
        else
            m_selection.files.push_back(OutgoingFile::copied(path, entry.filePath()));
        if (m_selection.files.size() <= maxFiles)
            return {};
        return fail(ErrorCode::InvalidInput,
                    compose("The project has more than the limit of %1 files.", maxFiles),
                    "Name what it does not need to run in .dockerignore.", m_root);
    }

    QStringList filesThatLetPass(Ignores ignores, const QFileInfo &entry) const
    {
        std::erase_if(ignores, [](const NamedIgnore &ignore) { return ignore.name != ".gitignore"; });
        QStringList names{".gitignore", ".dockerignore"};
        names.removeAll(ignoringFile(ignores, entry));
        names.removeAll(ignoringFile(m_docker, entry));
        return names;
    }

    QString reasonForSafety(const QFileInfo &entry) const
    {
        if (entry.isSymLink()) {
            const QString target = entry.canonicalFilePath();
            if (target.isEmpty())
                return "link leads nowhere";
            if (!target.startsWith(m_root + '/'))
                return "link leaves the project";
            if (entry.isDir())
                return "link to a folder";
        }
        // A folder named "token" or "secrets" may well be a package.
        const bool isPackage = entry.isDir() && QFileInfo::exists(entry.filePath() + "/__init__.py");
        return looksLikeSecretFile(entry.fileName()) && !isPackage ? secretReason : QString();
    }

    const QString m_root;
    const Selection::Rules &m_rules;
    Ignores m_docker;
    QSet<QString> m_visited;
    Selection m_selection;
};

} // namespace

QString dockerIgnoreFileOf(const QString &root, const QString &dockerfile)
{
    const QFileInfo recipe(dockerfile.isEmpty() ? Project::findDockerfile(root) : dockerfile);
    const QString own =
        recipe.isFile() ? findFile(recipe.path(), {recipe.fileName() + ".dockerignore"}) : QString();
    return own.isEmpty() ? findFile(root, {".dockerignore"}) : own;
}

Result<Selection> Selection::make(const QString &root, const Rules &rules)
{
    return Walk(root, rules).run();
}

} // namespace es
