#include "fork.h"

#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/project/repoid.h"

namespace es {
namespace {

struct Forking
{
    QString id;
    HubUser user = {};
    SpaceInfo source = {};
};

} // namespace

void forkSpace(HubClient &hub, const QString &source, const QString &target, const SpaceSettings &settings,
               Callback<QString> done)
{
    const Result<QString> named = settings.check().and_then(
        [&] { return parseSpaceId(target.trimmed().isEmpty() ? source.section('/', 1) : target, false); });
    if (!named)
        return done(named);
    const auto fork = std::make_shared<Forking>(Forking{*named});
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
    const auto duplicate = [&hub, fork, source, wanted = settings](const Callback<> &next) mutable {
        wanted.isPrivate = wanted.isPrivate.value_or(fork->source.isPrivate);
        hub.duplicate(source, fork->id, wanted, [&hub, fork, next](const Result<> &made) {
            if (made || made.error().code != ErrorCode::Mismatch)
                return next(made);
            // The name was free a moment ago, so an attempt whose answer was lost has probably taken it.
            hub.info(fork->id,
                     [made, next](const Result<SpaceInfo> &found) { next(found ? Result<>() : made); });
        });
    };
    runSteps({[&hub, fork](const Callback<> &next) { hub.whoAmI(storeIn(fork->user, next)); },
              [&hub, fork, source](const Callback<> &next) { hub.info(source, storeIn(fork->source, next)); },
              requireFreeName, duplicate},
             [fork, done, secrets = settings.secrets](Result<> outcome) {
                 for (const QString &secret : outcome ? Variables() : secrets)
                     outcome.error().message.replace(secret, "••••");
                 done(outcome.map([&] { return fork->id; }));
             });
}

} // namespace es
