#include "fork.h"

#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/project/repoid.h"

namespace es {
namespace {

struct Forking : ForkedSpace
{
    HubUser user = {};
    SpaceInfo source = {};
};

} // namespace

QString ForkedSpace::account() const
{
    return compose("The copy is %1. Its variables were copied, and its secrets were not.%2",
                   isPrivate ? "private, until you publish it in its settings on the Hub" : "public",
                   isStillCopying
                       ? " The Hub is still copying its large files, so a download or a build may lack "
                         "them for now. If its build fails, restart it in a few minutes."
                       : "");
}

void forkSpace(HubClient &hub, const QString &source, const QString &target, const SpaceSettings &settings,
               Callback<ForkedSpace> done)
{
    const Result<QString> named = settings.check().and_then(
        [&] { return parseSpaceId(target.trimmed().isEmpty() ? source.section('/', 1) : target, false); });
    if (!named)
        return done(Failure(named.error()));
    const auto fork = std::make_shared<Forking>(Forking{{*named, settings.isPrivate.value_or(true)}});
    const auto requireFreeName = [&hub, fork](const Callback<> &next) {
        if (!fork->id.contains('/'))
            fork->id.prepend(fork->user.name + '/');
        hub.info(fork->id, [fork, next](const Result<SpaceInfo> &found) {
            if (found)
                next(fail(ErrorCode::Failed, compose("The Space %1 exists already.", fork->id),
                          "Give the copy another name."));
            else
                next(found.error().code == ErrorCode::NotFound ? Result<>() : Failure(found.error()));
        });
    };
    const auto duplicate = [&hub, fork, source, settings](const Callback<> &next) {
        hub.duplicate(source, fork->id, settings,
                      storeIn(fork->isStillCopying, [&hub, fork, next](const Result<> &made) {
                          if (made || made.error().code != ErrorCode::Mismatch)
                              return next(made);
                          // The name was free a moment ago, so an attempt whose answer was lost has probably
                          // taken it.
                          hub.info(fork->id, [made, next](const Result<SpaceInfo> &found) {
                              next(found ? Result<>() : made);
                          });
                      }));
    };
    runSteps({[&hub, fork](const Callback<> &next) { hub.whoAmI(storeIn(fork->user, next)); },
              [&hub, fork, source](const Callback<> &next) { hub.info(source, storeIn(fork->source, next)); },
              requireFreeName, duplicate},
             [fork, done, secrets = settings.secrets](Result<> outcome) {
                 for (const QString &secret : outcome ? Variables() : secrets)
                     outcome.error().message.replace(secret, "••••");
                 done(outcome.map([&] { return ForkedSpace(*fork); }));
             });
}

} // namespace es
