#include "pyproject.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDir>
#include <QUrl>

#include <toml++/toml.h>

#include <sstream>

namespace es {
namespace {

Result<toml::table> readToml(const QString &path)
{
    ES_ASSIGN_OR_RETURN(const QString text, readText(path));
    try {
        return toml::parse(text.toStdString());
    } catch (const toml::parse_error &error) {
        return fail(ErrorCode::InvalidInput,
                    compose("This is not valid TOML at column %1.", error.source().begin.column),
                    "Check the quotes, commas and brackets there, and that no key or table is given twice.",
                    compose("%1:%2", path, error.source().begin.line));
    }
}

QString tomlText(const auto &value)
{
    return toQString(value.value_or(std::string()));
}

/// Empty for an index, a member of a workspace, or a source that depends on a marker.
QString urlOfSource(toml::node_view<const toml::node> source, const QDir &folder)
{
    const QString subdirectory =
        source["subdirectory"] ? "#subdirectory=" + tomlText(source["subdirectory"]) : QString();
    if (source["marker"])
        return {};
    if (source["path"])
        return QUrl::fromLocalFile(QDir::cleanPath(folder.filePath(tomlText(source["path"])))).toEncoded();
    if (!source["git"])
        return source["url"] ? tomlText(source["url"]) + subdirectory : QString();
    const QString url = tomlText(source["git"]);
    const QString revision = tomlText(source["rev"]) + tomlText(source["tag"]) + tomlText(source["branch"]);
    return (url.startsWith("git+") ? url : "git+" + url) + (revision.isEmpty() ? QString() : '@' + revision)
           + subdirectory;
}

/// Adds the sources from uv's settings. A package that already has a source keeps it.
void addUvSources(toml::node_view<const toml::node> uv, const QDir &folder, PackageSources &sources)
{
    if (const toml::table *named = uv["sources"].as_table()) {
        for (const auto &[key, source] : *named) {
            if (const QString name = PackageSources::normalised(toQString(key.str()));
                !sources.urls.contains(name))
                sources.urls.insert(name, urlOfSource(toml::node_view(source), folder));
        }
    }
    const toml::array *indexes = uv["index"].as_array();
    sources.hasIndex = sources.hasIndex || uv["index-url"] || uv["extra-index-url"] || uv["find-links"]
                       || (indexes && std::ranges::any_of(*indexes, [](const toml::node &index) {
                               return !toml::node_view(index)["explicit"].value_or(false);
                           }));
}

PackageSources packageSourcesOf(const toml::table &file, const QString &folder)
{
    PackageSources sources;
    QDir above(folder);
    addUvSources(file["tool"]["uv"], above, sources);
    if (const Result<toml::table> settings = readToml(above.filePath("uv.toml")))
        addUvSources(toml::node_view<const toml::node>(*settings), above, sources);
    // The sources of a workspace hold for all of its members.
    while (above.cdUp()) {
        if (const Result<toml::table> root = readToml(above.filePath("pyproject.toml"));
            root && (*root)["tool"]["uv"]["workspace"])
            addUvSources((*root)["tool"]["uv"], above, sources);
    }
    if (const toml::table *dependencies = file["tool"]["poetry"]["dependencies"].as_table()) {
        for (const auto &[key, entry] : *dependencies) {
            const toml::node_view source(entry);
            const QString name = PackageSources::normalised(toQString(key.str()));
            if (sources.urls.contains(name)
                || !(source["source"] || source["git"] || source["path"] || source["url"]))
                continue;
            sources.urls.insert(name, urlOfSource(source, QDir(folder)));
            sources.ofPoetry.append(name);
        }
    }
    return sources;
}

} // namespace

Result<Pyproject> Pyproject::read(const QString &folder)
{
    Pyproject read;
    read.path = findFile(folder, {"pyproject.toml"});
    if (read.path.isEmpty())
        return read;
    ES_ASSIGN_OR_RETURN(const toml::table file, readToml(read.path));
    const auto project = file["project"];
    read.name = tomlText(project["name"]);
    read.version = tomlText(project["version"]);
    read.serverScript = tomlText(project["scripts"]["server"]);
    read.pythonVersions = tomlText(project["requires-python"]);
    if (const toml::array *dynamic = project["dynamic"].as_array())
        read.hasDynamicDependencies = std::ranges::any_of(
            *dynamic, [](const toml::node &key) { return tomlText(key) == "dependencies"; });
    read.sources = packageSourcesOf(file, folder);
    if (const toml::array *dependencies = project["dependencies"].as_array()) {
        for (const toml::node &dependency : *dependencies)
            read.dependencies.append(tomlText(dependency));
    }
    if (const toml::table *packages = file["tool"]["setuptools"]["package-dir"].as_table()) {
        for (const auto &[name, place] : *packages) {
            if (!name.empty() && (tomlText(place) == "." || tomlText(place) == "./"))
                read.rootPackage = toQString(name.str());
        }
    }
    std::ostringstream settings;
    settings << project["dependencies"] << project["requires-python"] << file["tool"]["uv"];
    read.installSettings = toQString(settings.str());
    return read;
}

Result<QStringList> readLockedNames(const QString &path)
{
    ES_ASSIGN_OR_RETURN(const toml::table file, readToml(path));
    QStringList names;
    if (const toml::array *packages = file["package"].as_array()) {
        for (const toml::node &entry : *packages) {
            const toml::node_view package(entry);
            const toml::array *wanted = package["metadata"]["requires-dist"].as_array();
            if (wanted
                && (tomlText(package["source"]["editable"]) == "."
                    || tomlText(package["source"]["virtual"]) == ".")) {
                names.clear();
                for (const toml::node &dependency : *wanted)
                    names.append(tomlText(toml::node_view(dependency)["name"]));
                return names;
            }
            names.append(tomlText(package["name"]));
        }
    }
    return names;
}

Result<QStringList> readLockedVersions(const QString &path)
{
    ES_ASSIGN_OR_RETURN(const toml::table file, readToml(path));
    QMap<QString, QStringList> versions;
    if (const toml::array *packages = file["package"].as_array()) {
        for (const toml::node &entry : *packages) {
            const toml::node_view package(entry);
            if (!package["source"] || package["source"]["registry"])
                versions[tomlText(package["name"])].append(tomlText(package["version"]));
        }
    }
    QStringList pins;
    for (auto entry = versions.cbegin(); entry != versions.cend(); ++entry) {
        if (entry->size() == 1 && !entry.key().isEmpty() && !entry->first().isEmpty())
            pins.append(entry.key() + "==" + entry->first());
    }
    return pins;
}

} // namespace es
