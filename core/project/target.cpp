#include "target.h"

#include "gymsource.h"
#include "levelset.h"
#include "repoid.h"

#include "core/base/embeddedprogram.h"
#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QDir>
#include <QRegularExpression>
#include <QUrl>

namespace es {
namespace {

Result<Target> urlTarget(const QString &text)
{
    static const QRegularExpression knownPage(
        R"((/(ws|web|docs|redoc|openapi\.json|schema|health|reset|step))?/*$)");
    QUrl url(text.contains("://") ? text : "http://" + text, QUrl::StrictMode);
    if (url.scheme() == "ws" || url.scheme() == "wss")
        url.setScheme(url.scheme().replace("ws", "http"));
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https")) {
        return fail(ErrorCode::Usage, "This is not an http, https, ws or wss address.",
                    "An address looks like http://127.0.0.1:8000.");
    }
    // A target is shown and remembered, so it must not carry a password or token. A page's query is the
    // browser's own, such as its theme.
    const bool isPage = knownPage.match(url.path()).captured(2).contains(QRegularExpression("web|doc"));
    if (!url.userInfo().isEmpty() || (url.hasQuery() && !isPage)) {
        return fail(ErrorCode::Usage, "An address cannot carry a user, a password or a query.",
                    "Give a token, headers or parameters on their own.");
    }
    url.setPath(url.path().remove(knownPage));
    return Target{Target::Kind::Url, url.toString(QUrl::RemoveFragment | QUrl::RemoveQuery)};
}

Result<Target> folderTarget(const QString &folder)
{
    constexpr qsizetype mostListed = 12;
    const QStringList found = Project::findAll(folder);
    if (found.isEmpty() && holdsLevels(folder))
        return Target{Target::Kind::Level, folder};
    if (found.size() <= 1)
        return Target{Target::Kind::Project, found.value(0, folder)};
    QStringList names = found.mid(0, mostListed);
    for (QString &name : names)
        name = QDir(folder).relativeFilePath(name);
    return fail(ErrorCode::Usage, compose("This folder holds %1 projects.", found.size()),
                compose("Name one of them: %1%2", names.join(", "), found.size() > mostListed ? ", …" : ""),
                folder);
}

Result<Target> pathTarget(const QFileInfo &path)
{
    const QString file = path.absoluteFilePath();
    const QString folder = path.absolutePath();
    if (path.isDir())
        return folderTarget(file);
    if (path.suffix().toLower() == platform::pluginSuffix())
        return Target{Target::Kind::Plugin, file};
    const QString manifest = Project::findManifest(folder);
    const bool isOpenAppFile = file == Project::findOpenAppFile(folder);
    if (!manifest.isEmpty() && (file == manifest || file == Project::findLevel(folder) || isOpenAppFile))
        return Target{Target::Kind::Project, folder};
    if (isOpenAppFile) {
        return fail(ErrorCode::NotFound,
                    "An openapp.yaml is part of a project, and no openenv.yaml is beside it.",
                    "Make one with: envctl init NAME --template openapp", file);
    }
    return Target{Target::Kind::Level, file};
}

Result<Target> datasetTarget(const QString &name)
{
    static const QRegularExpression identifier(R"(\A[a-z0-9_]{1,100}\z)");
    Target target{Target::Kind::ReasoningGym, name.trimmed().toLower().replace('-', '_')};
    if (!identifier.match(target.location).hasMatch())
        return fail(ErrorCode::Usage,
                    "A dataset's name must follow reasoning-gym:, as in reasoning-gym:countdown.");
    return unpackTemplate(QString("adapters/") + target.traits().adapter, target.manifestFolder(),
                          "template_name", target.location.toUtf8())
        .map([&] { return target; });
}

Result<Target> gymTarget(const QString &text)
{
    ES_ASSIGN_OR_RETURN(const GymSource source, GymSource::parse(text));
    Target target{Target::Kind::Gymnasium, source.text};
    const QString requirements = target.manifestFolder() + "/requirements.txt";
    const QByteArray packages = source.requirements().join('\n').toUtf8();
    ES_RETURN_IF_FAILED(unpackTemplate(QString("adapters/") + target.traits().adapter,
                                       target.manifestFolder(), "template_name", source.text.toUtf8()));
    // Writing the same again would restart a window that has it open.
    if (readFile(requirements).value_or(QByteArray()) != packages)
        ES_RETURN_IF_FAILED(writeFile(requirements, packages));
    return target;
}

} // namespace

QString adaptersFolder()
{
    return cacheFolder("adapters");
}

Result<Target> Target::parse(const QString &text, const QStringList &builtInNames)
{
    static const QRegularExpression hostAndPort(R"(\A([\w.-]+|\[[0-9a-fA-F:]+\]):[0-9]+(/.*)?\z)");
    // The page of a Space only frames its app, which has another address.
    static const QRegularExpression space(R"(\A(hub:(?![0-9]+\z)|(https://)?(huggingface|hf)\.co/spaces/))");
    const QString trimmed = text.trimmed();
    if (trimmed.isEmpty())
        return fail(ErrorCode::Usage, "No target was given.");
    if (builtInNames.contains(trimmed))
        return Target{Kind::BuiltIn, trimmed};
    if (trimmed.startsWith("docker:")) {
        const QString image = trimmed.section(':', 1);
        if (image.isEmpty() || !image[0].isLetterOrNumber())
            return fail(ErrorCode::Usage,
                        "An image's name must follow docker:, as in docker:openenv-my_maze.");
        return Target{Kind::Docker, image};
    }
    if (trimmed.contains(QRegularExpression(R"((?i)\Areasoning[-_]gym:)")))
        return datasetTarget(trimmed.section(':', 1));
    if (trimmed.contains(QRegularExpression(R"((?i)\Agym(nasium)?:(?![0-9]+\z))")))
        return gymTarget(trimmed.section(':', 1));
    if (trimmed.contains(space))
        return parseSpaceId(trimmed).map([](const QString &id) { return Target{Kind::Space, id}; });
    if (const QFileInfo path(absolutePath(text)); path.exists())
        return pathTarget(path);
    if (trimmed.contains("://") || hostAndPort.match(trimmed).hasMatch())
        return urlTarget(trimmed);

    const QString meant = closestWord(trimmed, builtInNames);
    return fail(ErrorCode::NotFound,
                compose("\"%1\" is not a built-in, a folder, a URL, docker:IMAGE, hub:OWNER/NAME, gym:ID or "
                        "reasoning-gym:NAME.",
                        text),
                builtInNames.isEmpty() ? QString()
                : meant.isEmpty()      ? compose("The built-ins are %1.", builtInNames.join(", "))
                                       : compose("Did you mean %1?", meant));
}

QString Target::text() const
{
    return traits().prefix + location;
}

const TargetKind &Target::traits() const
{
    static constexpr std::array kinds{
#define ES_TARGET_KIND(name, runner, ...) TargetKind{__VA_ARGS__},
#include "targetkinds.def"
#undef ES_TARGET_KIND
    };
    return kinds.at(static_cast<std::size_t>(kind));
}

QString Target::manifestFolder() const
{
    // Projects in one folder share their Python packages.
    const QString below =
        kind == Kind::Gymnasium
            ? GymSource{location}.family() + '/' + QString(location).replace('/', '+').replace(':', '=')
            : location;
    return traits().adapter ? compose("%1/%2/%3", adaptersFolder(), traits().adapter, below)
                            : projectFolder();
}

std::optional<Project> Target::readProject() const
{
    if (manifestFolder().isEmpty())
        return std::nullopt;
    Result<Project> project = Project::open(manifestFolder());
    return project ? std::optional(std::move(*project)) : std::nullopt;
}

QString Target::shortName() const
{
    return kind == Kind::Url ? QUrl(location).authority() : location.section('/', -1);
}

} // namespace es
