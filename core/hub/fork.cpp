#include "fork.h"

#include "core/base/text.h"
#include "core/project/repoid.h"

namespace es {

QString ForkedSpace::account() const
{
    return compose("The copy is %1. Its variables were copied, and its secrets were not.%2",
                   isPrivate ? "private, until you publish it in its settings on the Hub" : "public",
                   isStillCopying
                       ? " The Hub is still copying its large files, so a download or a build may lack "
                         "them for now. If its build fails, restart it in a few minutes."
                       : "");
}

Task<ForkedSpace> forkSpace(HubClient *hub, QString source, QString target, SpaceSettings settings)
{
    ES_TRY(settings.check());
    ES_TRY_VALUE(QString id,
                 parseSpaceId(target.trimmed().isEmpty() ? source.section('/', 1) : target, false));
    ES_TRY_VALUE(const HubUser user, hub->whoAmI());
    ES_TRY(hub->info(source));
    if (!id.contains('/'))
        id.prepend(user.name + '/');
    ES_AWAIT(const Result<SpaceInfo> taken, hub->info(id));
    if (taken)
        co_return fail(ErrorCode::Failed, compose("The Space %1 exists already.", id),
                       "Give the copy another name.");
    if (taken.error().code != ErrorCode::NotFound)
        co_return Failure(taken.error());

    ES_AWAIT(Result<bool> isStillCopying, hub->duplicate(source, id, settings));
    if (!isStillCopying && isStillCopying.error().code == ErrorCode::Mismatch) {
        // The name was free a moment ago, so an attempt whose answer was lost has probably taken it.
        ES_AWAIT(const Result<SpaceInfo> made, hub->info(id));
        if (made)
            isStillCopying = false;
    }
    if (isStillCopying)
        co_return ForkedSpace{id, settings.isPrivate.value_or(true), *isStillCopying};
    for (const QString &secret : std::as_const(settings.secrets))
        isStillCopying.error().message.replace(secret, "••••");
    co_return Failure(isStillCopying.error());
}

} // namespace es
