#include "show.h"

#include "targetfields.h"

#include "core/base/childprocess.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/userfolders.h"
#include "core/base/waiting.h"
#include "core/episode/recorder.h"
#include "core/shapes/goal.h"
#include "core/shapes/mapscene.h"
#include "core/shapes/pageactions.h"
#include "core/shapes/suggestions.h"
#include "core/shapes/transcript.h"
#include "core/shapes/views.h"
#include "core/tasks/tasklisting.h"
#include "core/tasks/taskset.h"

#include <QTemporaryDir>

namespace es {
namespace {

Json choicesAsJson(const Json &actionSchema, const Json &observation)
{
    const SchemaDocument action = SchemaDocument::compileOrOpen(actionSchema);
    Json choices = Json::object();
    for (const Schema::Property &property : action.root().shape().properties) {
        const ActionField field{property.name, *property.schema, action.root().shape().description};
        const Suggestions named = field.choices();
        if (const Suggestions all = named.empty() ? field.idsIn(observation) : named; !all.empty())
            choices[property.name] = mapped<Json::array_t>(all, &Suggestion::value);
    }
    return choices;
}

} // namespace

Fields fieldsOf(ShowRequest &request)
{
    return Fields{targetField(request, "Any target; the current folder by default"),
                  resetField(request.reset, "Arguments for the reset"),
                  numberField("--seed", request.seed, {0, 1e15}, "The episode's seed"),
                  listField("--action", request.actions, "An action to take first").ofType("JSON"),
                  queryField(request.query),
                  textField("--png", request.picturePath, "Save a picture of the best view").ofType("FILE")}
           + taskFilterFields(request.tasks) + connectionFields(request) + Fields{targetRule(request)};
}

ShowJob::ShowJob(ShowRequest request, QObject *parent) : Job(parent), m_request(std::move(request)) {}

Task<> ShowJob::run()
{
    ES_TRY(m_target.use(RunPurpose::Sampling, stopToken(),
                        [this](const std::stop_token &stop) { return untilStopped(stop, play()); }));
    if (m_request.picturePath.isEmpty())
        co_return {};
    ES_RETURN(savePicture());
}

Task<> ShowJob::play()
{
    std::vector<Json> actions;
    for (const QString &text : m_request.actions) {
        ES_TRY_VALUE(Json action, readObject(compose("--action %1", actions.size() + 1), text));
        actions.push_back(std::move(action));
    }
    const Owned<EnvClient> client = m_target.createClient(nullptr);
    client->askForDrawings();
    ES_TRY_VALUE(const EpisodeHeader header, m_target.openSession(client.get()));
    Request reset{Request::Kind::Reset, m_request.reset,
                  m_request.query.is_null() ? Json::object() : m_request.query};
    if (m_request.seed)
        reset.data["seed"] = *m_request.seed;
    for (const std::string &flag : pictureFlagsOf(header.description.schemas))
        reset.data.emplace(flag, true);
    Json note;
    if (!m_request.tasks.isEmpty()) {
        TaskSet set(m_target.endpoint(), header.description, manifestTasksOf(m_request.target));
        ES_TRY_VALUE(const TaskRef task, set.chooseFirst(m_request.tasks, client.get(), &reset));
        note["task"] = task.label();
        m_taskText = m_target.secrets()->scrubbed(task.text());
    }

    m_episode = std::make_shared<Episode>(header);
    const auto recorder =
        Recorder::create(*client, m_target.secrets(), [episode = m_episode] { return episode; });
    ES_TRY(recorder->take(reset, note));
    for (const Json &action : actions) {
        const Request step{Request::Kind::Step, action, reset.query};
        ES_AWAIT(Result<Turn> turn, recorder->take(step));
        if (!turn) {
            turn.error().place = compose("step %1", m_episode->turnCount());
            co_return Failure(turn.error());
        }
    }
    co_return {};
}

// Nothing in core draws, so the desktop program does it off screen.
Task<> ShowJob::savePicture()
{
    const QString program = ownProgram("envstudio");
    if (!QFileInfo(program).isExecutable())
        co_return fail(ErrorCode::NotFound, "--png needs the desktop program, envstudio, beside envctl.");
    ES_TRY_VALUE(const std::shared_ptr<QTemporaryDir> folder, makeScratchFolder("show"));
    ES_TRY(m_episode->writeCopy(folder->filePath("episode.jsonl")));
    Command command{program,
                    {folder->filePath("episode.jsonl"), "--png", absolutePath(m_request.picturePath)}};
    command.variables.insert("QT_QPA_PLATFORM", "offscreen");
    ChildProcess desktop(command, nullptr);
    ES_TRY_VALUE(const ProcessExit exit, desktop.wait(stopToken()));
    co_return exit.succeeded() ? Result<>()
                               : fail(ErrorCode::Failed, "The picture was not saved.", exit.errors.join(' '));
}

Json ShowJob::report() const
{
    const Json &schemas = m_episode->header().description.schemas;
    const SchemaDocument schema = SchemaDocument::compileOrOpen(member(schemas, "observation"));
    const Json looks = m_request.target.readProject().value_or(Project()).looks;
    EpisodeTraits traits{readsAsTranscript(*m_episode)};
    Turn turn;
    std::vector<View> views;
    for (int index = 0; index < m_episode->turnCount(); ++index) {
        turn = m_episode->turn(index);
        views = viewCatalogue().viewsOf(turn, schema.root(), chosenViewsIn(member(looks, "views")), traits);
        traits.hadMap = std::ranges::count(views, View{viewkind::map, "/observation"}) > 0;
    }
    QStringList kinds = mapped(views, [](const View &view) { return toQString(view.kind); });
    kinds.removeDuplicates();
    Json report{
        {"goal", goalOf(turn, m_episode->header(), firstGoalOf(*m_episode), m_taskText).toStdString()},
        {"views", jsonList(kinds)},
        {"map", nullptr}};
    if (const auto map = std::ranges::find(views, viewkind::map, &View::kind); map != views.end()) {
        const BoardStyle style = BoardStyle::fromJson(member(member(looks, "boards"), map->path));
        report["map"] = MapReader(m_episode, map->path, {})
                            .sceneAt(m_episode->stepCount(), turn, style)
                            .description()
                            .toStdString();
    }
    report["choices"] = choicesAsJson(member(schemas, "action"), turn.observation());
    return report;
}

} // namespace es
