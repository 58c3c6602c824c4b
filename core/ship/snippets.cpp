#include "snippets.h"

#include "core/base/text.h"
#include "core/episode/pythonexport.h"

namespace es {
namespace {

// Both of OpenEnv's ways of starting an image publish this port, and no other.
constexpr int clientPort = 8000;
constexpr const char *tokenHeader = R"({"X-HF-Authorization": "Bearer " + os.environ["HF_TOKEN"]})";

QString quotedForPython(const QString &text)
{
    return pythonLiteral(text.toStdString());
}

QString frameworkCode(const Shipped &shipped, const QString &opening, const QString &comment = {})
{
    const SharedEpisode &episode = shipped.episode;
    const bool takesStep = episode && episode->stepCount() > 0;
    QString body = compose("with GenericEnvClient%1.sync() as env:\n    result = env.reset(%2)\n", opening,
                           takesStep ? pythonKeywords(episode->turnWithoutState(0).input) : QString());
    if (takesStep)
        body += compose("    result = env.step(%1)\n", pythonLiteral(episode->turnWithoutState(1).input));
    return compose("%1from openenv.core.generic_client import GenericEnvClient\n\n%2%3"
                   "    print(result.observation, result.reward, result.done)\n",
                   body.contains("os.environ") ? "import os\n\n" : "",
                   comment.isEmpty() ? comment : "# " + comment + '\n', body);
}

QString plainCode(const QString &url, bool isPrivate, const QString &comment = {})
{
    return compose("import json\n%1import urllib.request\n\n%2"
                   "headers = {\"Content-Type\": \"application/json\"}%3\n"
                   "request = urllib.request.Request(%4, b\"{}\", headers)\n"
                   "with urllib.request.urlopen(request) as reply:\n"
                   "    print(json.load(reply))\n",
                   isPrivate ? "import os\n" : "", comment.isEmpty() ? comment : "# " + comment + '\n',
                   isPrivate ? compose(" | %1", tokenHeader) : QString(), quotedForPython(url + "/reset"));
}

} // namespace

std::vector<Snippet> clientSnippets(const Shipped &shipped)
{
    const bool isPlain = shipped.description && shipped.description->isPlain();
    const bool canBeStarted = !isPlain && shipped.port == clientPort;
    const auto byUrl = [&](const QString &url, bool isPrivate, const QString &comment) {
        const QString headers = isPrivate ? compose(", headers=%1", tokenHeader) : QString();
        return isPlain ? plainCode(url, isPrivate, comment)
                       : frameworkCode(shipped, compose("(base_url=%1%2)", quotedForPython(url), headers),
                                       comment);
    };
    const std::optional<SpaceInfo> &space = shipped.space;
    const QString image = shipped.image.isEmpty() && space ? space->image() : shipped.image;

    std::vector<Snippet> snippets;
    if (space && !space->host.isEmpty())
        snippets.push_back(
            {"URL", byUrl(space->host.toString(QUrl::StripTrailingSlash), space->isPrivate, {})});
    if (space && canBeStarted) {
        snippets.push_back(
            {"Hub id", frameworkCode(shipped, compose(".from_env(%1)", quotedForPython(space->id)),
                                     space->isPrivate ? "First: docker login registry.hf.space" : "")});
    }
    if (!image.isEmpty()) {
        snippets.push_back(
            {"Image", canBeStarted
                          ? frameworkCode(shipped, compose(".from_docker_image(%1)", quotedForPython(image)))
                          : byUrl(usualServer, false,
                                  compose("First: docker run -p 127.0.0.1:%1:%2 %3", clientPort, shipped.port,
                                          shellQuoted(image)))});
    }
    return snippets;
}

} // namespace es
