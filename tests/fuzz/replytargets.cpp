#include "targets.h"

#include "core/check/audit/answers.h"
#include "core/check/audit/solution.h"
#include "core/check/audit/wronganswers.h"
#include "core/client/envclient.h"
#include "core/client/plainapi.h"
#include "core/client/replyshape.h"
#include "core/devtools/messagestream.h"
#include "core/devtools/textedits.h"
#include "core/hub/hubanswer.h"
#include "core/hub/hubclient.h"
#include "core/policy/modelwire.h"
#include "core/schema/sampler.h"
#include "core/schema/validator.h"
#include "core/shapes/changes.h"
#include "core/shapes/drawing.h"
#include "core/shapes/goal.h"
#include "core/shapes/mapscene.h"
#include "core/shapes/rewardparts.h"
#include "core/shapes/suggestions.h"
#include "core/shapes/transcript.h"
#include "core/shapes/views.h"
#include "core/shapes/winning.h"
#include "core/tasks/selector.h"
#include "core/tasks/tasklisting.h"

namespace es::fuzz {
namespace {

/// A list of a schema and values.
void useSchema(std::string_view input)
{
    Json parts = parseJson(input).value_or(nullptr);
    const Result<SchemaDocument> schema = parts.is_array() && !parts.empty()
                                              ? SchemaDocument::compile(parts[0])
                                              : SchemaDocument::compile(parts);
    if (!schema)
        return;
    for (Json &value : parts) {
        describeViolations(validate(schema->root(), value));
        validateLeniently(schema->root(), value);
    }
    envstudio::Random random(input.size());
    if (const std::optional<Json> drawn = sample(schema->root(), random))
        require(validate(schema->root(), *drawn).empty(), "a sample fits its schema");
}

/// The first line stands for each header.
void readHubReply(std::string_view input)
{
    const QByteArray bytes = bytesOf(input);
    const QByteArray header = bytes.left(bytes.indexOf('\n'));
    HubAnswer answer{{QUrl("http://127.0.0.1/api/spaces/a/b"), 0, bytes.mid(header.size())}};
    for (const char *name : {"link", "ratelimit", "retry-after", "x-error-code", "x-request-id"})
        answer.headers.insert(name, header);
    for (const int status : {400, 401, 403, 404, 409, 429, 500}) {
        answer.status = status;
        answer.failure("Reading", {});
    }
    std::ignore = std::pair(answer.requestedWait(), answer.nextPage());
    const Json body = parseJson(std::string_view(answer.body.toStdString())).value_or(nullptr);
    const SpaceInfo space = SpaceInfo::fromJson(body);
    std::ignore = std::tuple(space.image(), space.runtime.stageText(), space.runtime.obstacle(space.id),
                             HubUser::fromJson(body));
    for (const QString &path : HubClient::filesIn(body).keys())
        std::ignore = checkRepositoryPath(path);
}

/// From an environment's server, or a model's.
void readServerReply(std::string_view input)
{
    const Json reply = parseReply(input).value_or(nullptr);
    serverError(reply);
    readReply(reply);
    isFrameworkApi(reply);
    if (const std::optional<Description> plain = describePlainApi(reply))
        std::ignore =
            std::pair(plain->takesSeed(), SchemaDocument::compile(member(plain->schemas, "action")));
    readOpenAiAnswer(reply);
    readAnthropicAnswer(reply);
}

/// From a language server or a debugger.
void readToolMessages(std::string_view input)
{
    QByteArray unread = bytesOf(input);
    while (const std::optional<Json> message = takeFramedMessage(unread).value_or(std::nullopt))
        std::ignore = withTextEdits("one\r\ntwo\n", member(*message, "result"));
}

/// A task with an `answer` and a `question`, and the `solution` that a manifest might give for it.
void varyAnswers(std::string_view input)
{
    const Json task = parseJson(input).value_or(nullptr);
    const Json &reference = member(task, "answer");
    std::ignore =
        std::tuple(answerKey(reference), isShortAnswer(reference), withoutComments(textOf(reference)));
    const AnswerMaterial material{reference, textOf(member(task, "question")), task};
    wrongAnswersFor(material);
    wrongProgramsFor(material);
    TaskFields fields;
    fields.add(task);
    std::ignore = SolutionTemplate::filled(textOf(member(task, "solution")), fields);
}

/// An object with the `tasks` and the `schemas` that an environment gives.
void readTaskListing(std::string_view input)
{
    const Json reply = parseJson(input).value_or(nullptr);
    const Description description{nullptr, member(reply, "schemas"), nullptr};
    std::ignore = tasksListedIn(taskChoicesOf(description));
    TaskRefs tasks = tasksListedIn(reply);
    if (tasks.empty())
        return;
    for (const TaskRef &task : tasks)
        std::ignore = std::pair(task.text(), task.pinnedId());
    for (const TaskSelector &selector : likelySelectors(description, tasks, false))
        std::ignore = selector.resetFor(tasks.front());
}

/// A list of an action's schema and turns, each with its `action`, `result`, `state`, `note`, `rubric` and
/// `drawing`.
void showTurns(std::string_view input)
{
    const Json parts = parseJson(input).value_or(nullptr);
    if (itemsOf(parts).size() < 2)
        return;
    const SchemaDocument action = SchemaDocument::compileOrOpen(parts[0]);
    const auto episode = std::make_shared<Episode>();
    MapReader reader(episode, {}, {});
    Turn before;
    for (int index = 0; index + 1 < std::ssize(parts); ++index) {
        const Json &given = parts[index + 1];
        if (!member(given, "result").is_object())
            return;
        const Turn turn{.step = index,
                        .input = member(given, "action"),
                        .result = share(member(given, "result")),
                        .state = share(member(given, "state")),
                        .note = member(given, "note"),
                        .rubric = member(given, "rubric"),
                        .drawing = share(member(given, "drawing"))};
        episode->append(turn);
        episode->appendState(turn.state);
        std::ignore =
            std::tuple(viewCatalogue().viewsOf(turn, SchemaDocument().root(), {}),
                       reader.sceneAt(index, turn, {}).description(), changesCaption(before, turn),
                       transcriptDocument(*episode, index), rewardPartsOf(turn.rubric, *turn.result),
                       isWon(turn), ownActionsOf(turn, 10));
        for (const Schema::Property &property : action.root().properties) {
            const ActionField field{property.name, *property.schema, action.root().description};
            std::ignore = std::pair(field.choices(), field.idsIn(turn.observation()));
        }
        before = turn;
    }
    firstGoalOf(*episode);
}

} // namespace

Targets replyTargets()
{
    return {{"answers", varyAnswers}, {"hub", readHubReply},      {"replies", readServerReply},
            {"schemas", useSchema},   {"tasks", readTaskListing}, {"tools", readToolMessages},
            {"turns", showTurns}};
}

} // namespace es::fuzz
