#include "assets.h"

#include "core/base/files.h"

// The linker drops a resource from an archive unless something refers to it, which this macro can do only
// outside every namespace.
static void linkAppAssets()
{
    Q_INIT_RESOURCE(openapp_apps);
}

namespace es::openapp {

const std::map<std::string, std::string> &assetTexts()
{
    static const auto texts = [] {
        linkAppAssets();
        std::map<std::string, std::string> read;
        for (const QString &path : filesBelow(":/openapp_apps")) {
            // Every observation carries the page's HTML, so its size counts.
            QByteArrayList lines = readFile(":/openapp_apps/" + path).value().trimmed().split('\n');
            for (QByteArray &line : lines)
                line = line.trimmed();
            lines.removeAll(QByteArray());
            read[path.toStdString()] = lines.join('\n').toStdString();
        }
        return read;
    }();
    return texts;
}

const Json &assetJson(std::string_view name)
{
    static const auto documents = [] {
        std::map<std::string, Json> parsed;
        for (const auto &[path, text] : assetTexts()) {
            if (path.ends_with(".json"))
                parsed[path] = parseJson(std::string_view(text)).value();
        }
        return parsed;
    }();
    return documents.at(std::string(name) + ".json");
}

} // namespace es::openapp
