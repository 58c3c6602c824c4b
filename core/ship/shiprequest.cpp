#include "shiprequest.h"

#include "imagename.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/contents/leaks.h"
#include "core/project/repoid.h"

#include <QFileInfo>

namespace es {
namespace {

/// The first flag that was given, or nothing.
const char *firstGiven(std::initializer_list<std::pair<const char *, bool>> flags)
{
    const auto *found = std::ranges::find(flags, true, &std::pair<const char *, bool>::second);
    return found == flags.end() ? nullptr : found->first;
}

Result<> checkCombination(const ShipRequest &request)
{
    const SpaceRequest &space = request.space;
    const char *setting = firstGiven({{"-e", !space.settings.variables.isEmpty()},
                                      {"--secret", !space.settings.secrets.isEmpty()},
                                      {"--private", space.settings.isPrivate == true},
                                      {"--public", space.settings.isPrivate == false},
                                      {"--hardware", !space.settings.hardware.isEmpty()},
                                      {"--count", space.count > 1}});
    const char *other = firstGiven({{"--repo-id", !space.id.isEmpty()},
                                    {"--create-pr", space.opensPullRequest},
                                    {"--prune", space.prunes},
                                    {"--overwrite", space.overwrites},
                                    {"--delete", !space.deleted.isEmpty()},
                                    {"--app-port", space.port > 0}});
    if (request.destination != Destination::Space && (setting || other)) {
        return fail(
            ErrorCode::Usage,
            compose("%1 is for a Space, and does not go with --registry.", setting ? setting : other),
            "An image has no such setting. Give variables and secrets to its container when you run it.");
    }
    if (space.opensPullRequest && setting) {
        return fail(ErrorCode::Usage, compose("%1 does not go with --create-pr.", setting),
                    "A pull request proposes files alone, to one Space.");
    }
    if (request.destination == Destination::Space && !request.buildArguments.isEmpty()) {
        return fail(ErrorCode::Usage, "The Hub would build the Space without --build-arg.",
                    "Use -e: a Space's variables are its build arguments too.");
    }
    return {};
}

} // namespace

Result<> ShipRequest::check() const
{
    for (const auto &[name, role] :
         {std::pair(image, "image"), {baseImage, "base image"}, {builderImage, "builder image"}}) {
        ES_RETURN_IF_FAILED(name.isEmpty() ? Result<>() : checkImageName(name, role));
    }
    if (std::ranges::any_of(buildArguments, [](const QString &pair) { return pair.indexOf('=') < 1; }))
        return fail(ErrorCode::Usage, "A build argument must be written as KEY=VALUE.");
    if (!context.isEmpty() && !QFileInfo(absolutePath(context)).isDir())
        return fail(ErrorCode::NotFound, "There is no such folder.", {}, context);
    ES_RETURN_IF_FAILED(space.id.isEmpty() ? QString() : parseSpaceId(space.id, false));
    return checkCombination(*this).and_then([this] { return space.settings.check(); }).and_then([this] {
        return checkPublicVariables(space.settings.variables, absolutePath(folder));
    });
}

} // namespace es
