#include "spaceplan.h"

#include "answerfiles.h"
#include "spacefiles.h"

#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/hub/download.h"
#include "core/project/repoid.h"

namespace es {
namespace {

Result<> compareSettings(SpacePlan &space, const ShipPlan &plan)
{
    constexpr qsizetype shortestSecret = 8;
    const SpaceState &state = space.state;
    const SpaceSettings &asked = plan.request.space.settings;
    Variables wanted = plan.project.variables;
    wanted.insert(asked.variables);
    space.changes = {asked.isPrivate, asked.hardware, {}, asked.secrets};
    if (!state.info)
        space.changes.isPrivate = asked.isPrivate.value_or(true);
    space.resulting = {space.changes.isPrivate.value_or(state.info && state.info->isPrivate), asked.hardware,
                       state.variables, asked.secrets};
    if (plan.request.space.opensPullRequest) {
        space.resulting.variables = wanted;
        return {};
    }

    // With one name as both a variable and a secret, the Space would not start.
    for (const QString &name : asked.secrets.keys()) {
        // A secret is empty if it was typed in an earlier run, on a machine without a keychain.
        if (asked.secrets[name].isEmpty() && !state.secrets.contains(name))
            return fail(ErrorCode::Usage, compose("The secret %1 has no value, here or in the Space.", name),
                        "Type it again.");
        if (asked.secrets[name].isEmpty()) {
            space.changes.secrets.remove(name);
            space.resulting.secrets.remove(name);
        }
        wanted.remove(name);
        if (space.resulting.variables.remove(name) > 0)
            space.droppedVariables.append(name);
    }
    for (const QString &name : state.secrets.keys()) {
        if (asked.variables.contains(name)) {
            return fail(
                ErrorCode::Usage,
                compose("The Space %1 has a secret named %2, so that cannot be a variable.", space.id, name),
                "Give it as a secret, or remove the secret in the Space's settings.");
        }
        if (!space.changes.secrets.contains(name) && plan.request.verify)
            space.notes.append(
                compose("The Space keeps its secret %1, which a container here does not get.", name));
        wanted.remove(name);
    }
    for (const auto &[name, value] : wanted.asKeyValueRange()) {
        if (!state.variables.contains(name) || state.variables[name] != value)
            space.changes.variables.insert(name, value);
        if (suggestsSecret(name) && value.size() >= shortestSecret)
            space.notes.append(compose(
                "Whoever sees the Space can read the variable %1. If it is private, make it a secret.",
                name));
    }
    space.resulting.variables.insert(wanted);
    return space.changes.check();
}

void noteAnswers(SpacePlan &space, const ShipPlan &plan)
{
    const bool isPublic =
        space.changes.isPrivate ? !*space.changes.isPrivate : space.state.info->visibility() == "public";
    for (const QString &path : isPublic ? filesWithAnswers(plan.files) : QStringList())
        space.notes.append(compose(
            "%1 seems to hold reference answers. In a public Space anyone can read them, and they may "
            "end up in a model's training data.",
            path));
}

Task<SpaceState> readState(HubClient *hub, QString id, bool readsSettings)
{
    ES_AWAIT(const Result<SpaceInfo> info, hub->info(id));
    if (!info)
        co_return info.error().code == ErrorCode::NotFound ? Result<SpaceState>() : Failure(info.error());
    SpaceState state{*info};
    ES_TRY_VALUE(state.files, hub->files(Repo::space(id), info->sha));
    if (state.files.contains(recordPath)) {
        ES_TRY_VALUE(state.record, hub->readFile(id, info->sha, recordPath));
    }
    if (state.files.contains("README.md")) {
        ES_TRY_VALUE(state.readme, hub->readFile(id, info->sha, "README.md"));
    }
    if (readsSettings) {
        ES_TRY_VALUE(state.variables, hub->entries(id, "variables"));
        ES_TRY_VALUE(state.secrets, hub->entries(id, "secrets"));
    }
    co_return state;
}

Result<QStringList> spaceIds(const ShipPlan &plan, const HubUser &user)
{
    const SpaceRequest &request = plan.request.space;
    const QString named = parseSpaceId(request.id, false).value_or(spaceNameFor(plan.project.name));
    const QString id = named.contains('/') ? named : user.name + '/' + named;
    QStringList ids;
    for (int number = 1; number <= request.count; ++number)
        ids.append(request.count == 1 ? id : compose("%1-%2", id, number));
    return parseSpaceId(ids.last()).map([&](const QString &) { return ids; });
}

} // namespace

Result<SpacePlan> SpacePlan::make(const ShipPlan &plan, const QString &id, SpaceState state,
                                  const std::stop_token &stop)
{
    SpacePlan space;
    // The Hub finds a Space in any letter case, and under a name that it had before.
    space.id = state.info ? parseSpaceId(state.info->id).value_or(id) : id;
    space.state = std::move(state);
    if (!space.state.info && plan.request.space.opensPullRequest) {
        return fail(ErrorCode::NotFound, compose("There is no Space %1 to open a pull request on.", id),
                    "Check the name, or push without a pull request to create it.");
    }
    return compareSpaceFiles(space, plan, stop)
        .and_then([&] { return compareSettings(space, plan); })
        .map([&] {
            noteAnswers(space, plan);
            return space;
        });
}

bool isEmptySpace(const RemoteFiles &files)
{
    return std::ranges::all_of(
        files.keys(), [](const QString &path) { return path == "README.md" || path == ".gitattributes"; });
}

QString SpacePlan::summary() const
{
    const QString visibility = !changes.isPrivate   ? state.info->visibility()
                               : *changes.isPrivate ? "private"
                                                    : "public";
    if (!state.info)
        return compose("The Space %1 will be created, and will be %2.", id, visibility);
    return compose(state.info->visibility() == visibility ? "The Space %1 exists and is %2.%3"
                                                          : "The Space %1 exists, and will be made %2.%3",
                   id, visibility,
                   visibility == "protected" ? " Its files are hidden, and anyone can use its app." : "");
}

QString SpacePlan::overwriting() const
{
    constexpr qsizetype mostNamed = 5;
    if (foreign.isEmpty())
        return {};
    const QString files =
        compose("%1 (%2%3)", counted(foreign.size(), "file"), foreign.mid(0, mostNamed).join(", "),
                foreign.size() > mostNamed ? ", …" : "");
    return compose(
        shipper == Shipper::ThisProject
            ? "Shipping to %1 would replace or remove %2 that did not come from this checkout. Someone has "
              "changed the Space on the Hub, or has shipped a commit that you have not pulled."
        : shipper == Shipper::AnotherProject
            ? "The Space %1 was shipped from another project, and would have %2 replaced or removed."
            : "The Space %1 was not shipped from this project, and would have %2 replaced.",
        id, files);
}

QString SpacePlan::risks() const
{
    QStringList sentences;
    if (state.info && state.info->visibility() != "public" && changes.isPrivate == false)
        sentences.append(compose("%1 is %2, and would become public.", id, state.info->visibility()));
    if (pruned > 0)
        sentences.append(compose("%1 would lose %2 that came from elsewhere.", id, counted(pruned, "file")));
    return sentences.join(' ');
}

Task<std::vector<SpacePlan>> planSpaces(HubClient *hub, std::shared_ptr<const ShipPlan> plan)
{
    std::optional<HubUser> user = plan->request.user;
    if (!user) {
        ES_TRY_VALUE(user, hub->whoAmI());
    }
    if (user->mayOnlyRead && !plan->request.isDryRun)
        co_return hub->access().readOnlyFailure();
    ES_TRY_VALUE(const QStringList ids, spaceIds(*plan, *user));
    std::vector<SpacePlan> spaces;
    for (const QString &id : ids) {
        ES_TRY_VALUE(const SpaceState state, readState(hub, id, !plan->request.space.opensPullRequest));
        const auto compare = [plan, id, state, stop = hub->stopToken()] {
            return SpacePlan::make(*plan, id, state, stop);
        };
        ES_TRY_VALUE(spaces.emplace_back(), inBackground(compare));
    }
    // Only a note, since a fine-grained token need not list the organisations that it may write to.
    SpacePlan &first = spaces.front();
    if (const QString owner = first.id.section('/', 0, 0);
        !first.state.info && !user->owners().contains(owner, Qt::CaseInsensitive))
        first.notes.append(
            compose("%1 is neither you nor an organisation of yours, so the Hub may refuse.", owner));
    co_return spaces;
}

} // namespace es
