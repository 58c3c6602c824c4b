#include "repo.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {

HubUser HubUser::fromJson(const Json &json)
{
    HubUser user{textOf(member(json, "name"))};
    for (const Json &organisation : member(json, "orgs"))
        user.organisations.append(textOf(member(organisation, "name")));
    user.mayOnlyRead = member(member(member(json, "auth"), "accessToken"), "role") == "read";
    return user;
}

RepoInfo RepoInfo::fromJson(const Json &json)
{
    const QString visibility = textOf(member(json, "visibility"));
    return {textOf(member(json, "id")), textOf(member(json, "sha")),
            visibility.isEmpty() ? member(json, "private") == true : visibility == "private",
            visibility == "protected", !visibility.isEmpty()};
}

bool RepoInfo::mayDifferFrom(bool wantsPrivate) const
{
    return isProtected || isPrivate != wantsPrivate || (isPrivate && !statesVisibility);
}

Result<> checkRepositoryPath(const QString &path)
{
    static const QRegularExpression unfit(R"((\A|/)(|\.|\.\.|\.git|\.cache)(/|\z)|[\x00-\x1f])",
                                          QRegularExpression::CaseInsensitiveOption);
    if (!path.contains(unfit))
        return {};
    return fail(ErrorCode::InvalidInput,
                compose("The Hub cannot hold a file named %1.", jsonText(path.toStdString())),
                "A path has no .git, .cache or .. in it, and no line break.");
}

} // namespace es
