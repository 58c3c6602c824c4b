#include "check.h"

#include "targetfields.h"

#include "core/base/durations.h"

namespace es {
namespace {

Field levelField(CheckRequest &request)
{
    const auto read = [&request](const QString &name) {
        request.level = static_cast<CheckLevel>(levelNames().indexOf(name));
        return Result<>();
    };
    const auto write = [&request] {
        return request.level ? QStringList(levelName(*request.level)) : QStringList();
    };
    return Field{"--level",
                 "The last level to run; every level by default, and up to runtime for a URL or Space",
                 Field::Arity::One, read, write}
        .oneOf(levelNames());
}

Field skipField(CheckRequest &request)
{
    const auto read = [&request](const QString &ids) -> Result<> {
        for (const QString &id : ids.split(',', Qt::SkipEmptyParts)) {
            const std::optional<Check> check = checkNamed(id);
            if (!check)
                return fail(ErrorCode::Usage, compose("There is no check \"%1\".", id), hintForCheckId(id));
            request.skipped.push_back(*check);
        }
        return {};
    };
    const auto write = [&request] {
        return mapped(request.skipped, [](Check check) { return infoOf(check).id; });
    };
    return Field{"--skip", "Turn a check off", Field::Arity::Many, read, write}.ofType("ID");
}

Result<> completeCheck(CheckRequest &request, const FieldValues &given)
{
    const QString named = given["TARGET"].value(0);
    QString url = given["--url"].value(0);
    if (!url.isEmpty() && !url.contains("://"))
        url.prepend("http://");
    ES_RETURN_IF_FAILED(chooseTarget(request, !url.isEmpty() ? url : named.isEmpty() ? "." : named));
    if (!url.isEmpty() && !named.isEmpty()
        && Target::parse(named, namesOf(request.builtIns)).map(&Target::text) != request.target.text())
        return fail(ErrorCode::Usage, "--url names another target than the argument does.",
                    "Give one of them.");
    if (request.level == CheckLevel::Static && !request.target.isEditable())
        return fail(ErrorCode::Usage, "The static level needs the files of a project or a level.",
                    "Use --level runtime.");
    if (request.isAudit)
        request.level = CheckLevel::Semantic;
    if (given.contains("--timeout"))
        request.stepSeconds = toSeconds(request.connection.replyTime);
    request.reset = request.secrets.conceal(request.reset);
    request.query = request.secrets.conceal(request.query);
    return {};
}

} // namespace

Fields fieldsOf(CheckRequest &request)
{
    constexpr int maxSteps = 1'000'000;
    Fields connection = connectionFields(request);
    Field &timeout = *std::ranges::find(connection, "--timeout", &Field::spellings);
    timeout.help = "A longer step is a hang; 10 by default, and 0 for no limit";
    timeout.showsDefault = false;
    timeout.write = [&request] {
        return request.stepSeconds ? QStringList(toQString(*request.stepSeconds)) : QStringList();
    };
    const Fields ofValidate{
        levelField(request),
        switchField("--fix", request.fixes, "First make the mechanical fixes, and print what they change"),
        numberField("--max-steps", request.steps, {1, maxSteps}, "How many actions are sampled")
            .showingDefault(),
        numberField("--max-seconds", request.seconds, {0.1, limits::longestSeconds},
                    "The time limit of the semantic level, in seconds")
            .showingDefault(),
        // "openenv validate" takes these, and we never build.
        {.spellings = "--skip-build,--local", .arity = Field::Arity::Switch, .group = {}}};
    const Fields ofAudit{numberField("--tasks", request.auditedTasks, {1, limits::tasks},
                                     "How many tasks are probed; all by default, or 16 if that costs money")};
    return Fields{secretVariablesRule(request.secrets),
                  targetField(request, "Any target; the current folder by default"),
                  {"--url", "A running server"}}
           + (request.isAudit ? ofAudit : ofValidate)
           + Fields{switchField("--probes", request.probes,
                                "Play the probes without asking, even if they cost money"),
                    skipField(request),
                    numberField("--seed", request.seed, {0, maxSteps},
                                "The seed for the episodes and actions that are sampled")
                        .showingDefault(),
                    resetField(request.reset), queryField(request.query)}
           + taskFilterFields(request.tasks) + connection
           + Fields{inPlaceField(request.options), rule(std::bind_front(completeCheck, std::ref(request)))};
}

Command commandFor(CheckRequest request)
{
    CheckRequest defaults;
    defaults.isAudit = request.isAudit;
    return commandOf(request.isAudit ? "audit" : "validate", fieldsOf(request), fieldsOf(defaults));
}

} // namespace es
