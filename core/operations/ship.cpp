#include "ship.h"

#include "hubfields.h"
#include "targetfields.h"

#include "core/project/repoid.h"

#include <QFileInfo>

namespace es {
namespace {

Fields projectFields(ShipRequest &request)
{
    Field alias = textField("-d,--directory", request.folder, "The same as DIR").excluding({"DIR"});
    alias.write = {};
    return {textField("DIR", request.folder, "The project; the current folder by default"), alias};
}

Fields imageFields(ShipRequest &request)
{
    return Fields{
               textField("-b,--base-image", request.baseImage,
                         "The base of every stage, instead of the Dockerfile's"),
               textField("--builder-image", request.builderImage, "The base of the first stage alone"),
               listField("--build-arg", request.buildArguments, "For the Dockerfile").ofType("KEY=VALUE"),
               switchField("--no-cache", request.noCache, "Build every step from scratch"),
               textField("--platform", request.platform,
                         "Such as linux/arm64; linux/amd64 for a registry, and otherwise this machine's"),
               textField("--exclude", request.excludeFile,
                         "A file of patterns for further files to leave out")
                   .ofType("FILE"),
               listField("--include", request.included, "Take a file that the plan leaves out")
                   .ofType("FILE"),
               listField("--allow-token", request.allowedTokens,
                         "Take a file although it holds a token, or cannot be searched")
                   .ofType("FILE"),
               switchField("--interface", request.hasInterface, "Serve /web; the default for a Space"),
               switchField("--no-interface", request.hasInterface, "Do not serve /web", false)
                   .excluding({"--interface"}),
               switchField("--envhost", request.usesEnvhost,
                           "Serve a Python app through envhost: faster, with a token, /ready and /metrics"),
               switchField("--no-verify", request.verify,
                           "Do not check the project or play the image here first", false),
               switchField("--allow-failures", request.allowsFailures,
                           "Continue even if Check finds failures"),
               switchField("--dry-run", request.isDryRun, "Print the plan, and stop"),
               pythonField(request.local.python),
               inPlaceField(request.local)}
           + secretAnswerFields(
               request.local.secretAnswers, "--local-secret",
               "Pass the environment variable of that name to the project on this machine alone");
}

Result<> completePush(ShipRequest &request, const FieldValues &given)
{
    // An unset variable in a script must not send the project somewhere else.
    for (const char *flag : {"--repo-id", "--registry"}) {
        if (given.contains(flag) && given[flag].first().trimmed().isEmpty())
            return fail(ErrorCode::Usage, compose("%1 was given, but it is empty.", flag));
    }
    request.destination = request.registry.isEmpty() ? Destination::Space : Destination::Registry;
    // OpenEnv's manual has "push OWNER/NAME --create-pr". Elsewhere a mistyped folder must not become a
    // Space.
    if (request.space.opensPullRequest && request.space.id.isEmpty() && !QFileInfo::exists(request.folder)
        && parseSpaceId(request.folder))
        request.space.id = std::exchange(request.folder, ".");
    // Whoever gives the Space their own key has passed it to the project.
    for (const auto &[name, value] : request.space.settings.secrets.asKeyValueRange()) {
        if (value == qEnvironmentVariable(qPrintable(name)) && !request.local.secretAnswers.contains(name))
            request.local.secretAnswers.insert(name, true);
    }
    return {};
}

} // namespace

Fields buildFieldsOf(ShipRequest &request)
{
    return projectFields(request)
           + Fields{textField("-t,--tag", request.image, "The image's name; openenv-<folder> by default"),
                    textField("-c,--context", request.context,
                              "The folder to take further files from; DIR by default"),
                    textField("-f,--dockerfile", request.dockerfile, "Instead of DIR/Dockerfile")}
           + imageFields(request)
           + Fields{
               textField("--stage", request.stageFolder, "Only write the build context, into this new folder")
                   .excluding({"--dry-run"})};
}

Fields pushFieldsOf(ShipRequest &request)
{
    constexpr int maxSpaces = 100;
    SpaceRequest &space = request.space;
    return projectFields(request)
           + Fields{textField("-r,--repo-id", space.id,
                              "The Space, as OWNER/NAME or NAME; the project's name by default"),
                    textField("--registry", request.registry,
                              "Push an image instead, such as to registry.example.com/my-org; the project's "
                              "name is added"),
                    textField("-t,--tag", request.tag, "The image's tag; latest by default")}
           + settingFields(space.settings, "--env-var,--env,-e", "--secret") + imageFields(request)
           + Fields{numberField("-n,--count", space.count, {1, maxSpaces},
                                "Ship to this many Spaces, numbered from -1"),
                    switchField("--create-pr", space.opensPullRequest, "Open a pull request instead"),
                    switchField("--overwrite", space.overwrites,
                                "Replace files of the Space that this project has not shipped"),
                    switchField("--prune", space.prunes, "Remove every file of the Space that is not sent"),
                    listField("--delete", space.deleted, "Remove the Space's files that match")
                        .ofType("GLOB"),
                    numberField("--app-port", space.port, {1, 65535},
                                "Where the app listens, if the project's files mislead"),
                    switchField("--no-wait", space.waits, "Do not wait for the Space to build, or play it",
                                false)}
           + hubFields(request.hub) + Fields{rule(std::bind_front(completePush, std::ref(request)))};
}

Command commandFor(ShipRequest request)
{
    ShipRequest defaults;
    if (request.destination == Destination::LocalImage)
        return commandOf("build", buildFieldsOf(request), buildFieldsOf(defaults));
    return commandOf("push", pushFieldsOf(request), pushFieldsOf(defaults));
}

} // namespace es
