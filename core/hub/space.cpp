#include "space.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

SpaceRuntime SpaceRuntime::fromJson(const Json &json)
{
    const Json &hardware = member(json, "hardware");
    const QString requested = textOf(member(hardware, "requested"));
    return {textOf(member(json, "stage")), textOf(member(json, "sha")),
            requested.isEmpty() ? textOf(member(hardware, "current")) : requested,
            textOf(member(json, "errorMessage")).trimmed()};
}

QString SpaceRuntime::stageText() const
{
    return stage == "RUNNING_BUILDING"       ? "rebuilding"
           : stage == "RUNNING_APP_STARTING" ? "restarting"
                                             : stage.toLower().replace('_', ' ');
}

Error SpaceRuntime::obstacle(const QString &spaceId) const
{
    if (isPaused()) {
        return {ErrorCode::Unavailable, compose("The Space %1 is paused.", spaceId),
                "Its owner can restart it on Home, or with: envctl space restart " + spaceId};
    }
    constexpr qsizetype longestMessage = 1500;
    const bool didNotBuild = stage == "BUILD_ERROR";
    return {ErrorCode::Failed,
            compose("The Space %1 %2%3", spaceId,
                    didNotBuild                ? QString("failed to build")
                    : stage == "RUNTIME_ERROR" ? QString("failed to run")
                                               : compose("cannot start (%1)", stageText()),
                    errorMessage.isEmpty() ? QString(".") : ": " + shortened(errorMessage, longestMessage)),
            didNotBuild || stage == "RUNTIME_ERROR"
                ? compose("Its owner can read the whole log on Home, or with: envctl space logs %1%2",
                          spaceId, didNotBuild ? " --build" : "")
                : QString("It needs a Dockerfile, \"sdk: docker\" in its README, and no name that is both a "
                          "variable and a secret.")};
}

SpaceInfo SpaceInfo::fromJson(const Json &json)
{
    const Json &card = member(json, "cardData");
    const Json &likes = member(json, "likes");
    return {RepoInfo::fromJson(json),
            QUrl(textOf(member(json, "host"))),
            textOf(member(json, "subdomain")),
            textOf(member(card, hasMember(card, "short_description") ? "short_description" : "title"))
                .simplified(),
            likes.is_number_integer() ? likes.get<qint64>() : 0,
            SpaceRuntime::fromJson(member(json, "runtime"))};
}

QString SpaceInfo::image() const
{
    return compose("registry.hf.space/%1:latest", subdomain.isEmpty() ? usualSubdomain(id) : subdomain);
}

QString usualSubdomain(const QString &spaceId)
{
    static const QRegularExpression others("[^a-z0-9]");
    return spaceId.toLower().replace(others, "-");
}

QStringList knownHardware()
{
    return {"cpu-basic",    "cpu-upgrade", "t4-small", "t4-medium",  "l4x1",       "l4x4",
            "l40sx1",       "l40sx4",      "l40sx8",   "a10g-small", "a10g-large", "a10g-largex2",
            "a10g-largex4", "a100-large",  "a100x4",   "a100x8"};
}

Result<> SpaceSettings::check() const
{
    for (const QString &name : variables.keys() + secrets.keys()) {
        ES_RETURN_IF_FAILED(checkVariableName(name));
        if (name.startsWith('_'))
            return fail(ErrorCode::Usage, compose("On the Hub, %1 would have to begin with a letter.", name));
        if (variables.contains(name) && secrets.contains(name)) {
            return fail(ErrorCode::Usage,
                        compose("%1 is both a variable and a secret, and the Space would not start.", name),
                        "Keep one. Anybody who sees the Space can read a variable.");
        }
    }
    return {};
}

} // namespace es
