#include "missingfiles.h"

#include "core/base/text.h"
#include "core/runner/appsources.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

/// Whether a string literal of the file in `folder` leads to what is left out. Both are relative to `root`.
bool leadsTo(const QString &literal, const QString &line, const QString &folder, const LeftOut &file,
             const QDir &root)
{
    static const QRegularExpression handlesPaths(
        R"((?i)path|open\(|dir\b|glob\(|walk\(|\bload|\bread|connect\(|from_pretrained|[\w)\]] / ["'])");
    static const QRegularExpression lead(R"(\A(\w+:/+|\{[^}]*\}/|\.\.?/|/)+)");
    const QString name = QString(literal).remove(lead);
    // A plain word is more often a key or a message than a path.
    if (name.isEmpty() || name == "*"
        || (!name.contains('.') && !name.contains('/') && !line.contains(handlesPaths)))
        return false;
    const QString path = '/' + (file.path.endsWith('/') ? file.path.chopped(1) : file.path);
    if (name.contains('*') && !name.endsWith('*'))
        return line.contains("glob")
               && QRegularExpression::fromWildcard(name.section('/', -1))
                      .match(path.section('/', -1))
                      .hasMatch();
    if (path.endsWith('/' + name))
        return true;
    return std::ranges::any_of(QStringList{name, QDir::cleanPath(folder + '/' + name)},
                               [&](const QString &each) {
                                   return each.startsWith(path.mid(1) + '/')
                                          && (root.exists(each) || each.contains('{') || each.contains('*'));
                               });
}

} // namespace

QStringList missingFileWarnings(const Project &project, const QString &root,
                                const std::vector<LeftOut> &leftOut)
{
    static const QRegularExpression neverMissed(R"((\A|/)(\.git|__pycache__|\.?venv)/?\z)");
    if (project.kind != Project::Kind::Python)
        return {};
    const QDir top(root);
    const auto relative = [&](const QString &path) {
        const QFileInfo file(path);
        return top.relativeFilePath(QDir(file.canonicalPath()).filePath(file.fileName()));
    };
    QMap<QString, QString> warnings;
    const auto warn = [&](const QString &path, const QString &sentence) {
        warnings.insert(path, warnings.value(path, sentence));
    };
    for (const AppSource &source : appSourcesOf(project)) {
        if (!source.isImported)
            continue;
        const QString path = relative(source.path);
        const QString user =
            source.importer.isEmpty() ? "The app is" : relative(source.importer) + " imports";
        if (path.startsWith("../"))
            warn(path, compose("%1 %2, which is outside the project and is not shipped.", user, path));
        const auto literals = source.literals();
        for (const LeftOut &file : leftOut) {
            if (file.path.contains(neverMissed))
                continue;
            const QString advice =
                file.isSecret ? "Give what it holds as secrets." : "Include it if the app needs it.";
            if (path == file.path || (file.path.endsWith('/') && path.startsWith(file.path)))
                warn(file.path,
                     compose("%1 %2, which is left out (%3). %4", user, path, file.reason, advice));
            const auto reads = [&](const auto &literal) {
                return leadsTo(literal.first, literal.second, QFileInfo(path).path(), file, top);
            };
            if ((file.path == ".env" && source.imports("dotenv")) || std::ranges::any_of(literals, reads))
                warn(file.path, compose("%1 reads %2, which is left out (%3). %4", path, file.path,
                                        file.reason, advice));
        }
    }
    return warnings.values();
}

} // namespace es
