#include "pyproject.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QMap>

#include <toml++/toml.h>

#include <sstream>

namespace es {
namespace {

Result<toml::table> readToml(const QString &path)
{
    return readText(path).and_then([&](const QString &text) -> Result<toml::table> {
        try {
            return toml::parse(text.toStdString());
        } catch (const toml::parse_error &error) {
            return fail(ErrorCode::InvalidInput, compose("This is not valid TOML: %1.", error.description()),
                        {}, compose("%1:%2", path, error.source().begin.line));
        }
    });
}

QString tomlText(const auto &value)
{
    return toQString(value.value_or(std::string()));
}

} // namespace

Result<Pyproject> Pyproject::read(const QString &folder)
{
    Pyproject read;
    read.path = findFile(folder, {"pyproject.toml"});
    if (read.path.isEmpty())
        return read;
    return readToml(read.path).map([&](const toml::table &file) {
        const auto project = file["project"];
        read.name = tomlText(project["name"]);
        read.version = tomlText(project["version"]);
        read.serverScript = tomlText(project["scripts"]["server"]);
        read.pythonVersions = tomlText(project["requires-python"]);
        read.isDynamic = project["dynamic"].is_array();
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
    });
}

Result<QStringList> readLockedNames(const QString &path)
{
    return readToml(path).map([](const toml::table &file) {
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
    });
}

Result<QStringList> readLockedVersions(const QString &path)
{
    return readToml(path).map([](const toml::table &file) {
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
    });
}

} // namespace es
