#include "trainerjob.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/episode/pythonexport.h"
#include "core/eval/probe.h"
#include "core/eval/runheader.h"
#include "core/tasks/tasklisting.h"
#include "core/tasks/taskset.h"

#include <QDir>

namespace es {

TrainerJob::TrainerJob(TrainerPlan plan, QObject *parent) : Job(parent), m_plan(std::move(plan))
{
    connect(&m_target, &RunningTarget::progressed, this, &TrainerJob::setActivity);
}

Task<> TrainerJob::run()
{
    ES_TRY(m_target.use(RunPurpose::Sampling, stopToken(),
                        [this](const std::stop_token &stop) { return untilStopped(stop, describe()); }));
    ES_RETURN(write());
}

Task<QString> TrainerJob::findTrainingSplit()
{
    const Owned<EnvClient> client = m_target.createClient(nullptr);
    ES_TRY_VALUE(const EpisodeHeader header, m_target.openSession(client.get()));
    if (header.description.isPlain())
        co_return fail(ErrorCode::Unsupported,
                       "This is a plain HTTP server, which may hold one episode for all its clients. A "
                       "trainer plays many at once.",
                       "Serve the environment with OpenEnv's create_app.");
    if (hasMember(m_plan.parameters, "split") || hasMember(m_plan.parameters, "tasks"))
        co_return textOf(member(m_plan.parameters, "split"));
    TaskSet set(m_target.endpoint(), header.description, manifestTasksOf(m_plan.target));
    ES_TRY(set.find());
    const QStringList names = mapped(set.splits(), &TaskSet::Split::name);
    if (const QStringList training = names.filter("train", Qt::CaseInsensitive);
        training.size() == 1 || names.size() < 2)
        co_return training.value(0, names.value(0));
    co_return fail(ErrorCode::Usage, "It is not clear which split is for training.",
                   compose("Choose one of %1 with --split.", names.join(", ")));
}

Task<> TrainerJob::describe()
{
    constexpr int usualSeeds = 1000;
    ES_TRY_VALUE(const QString split, findTrainingSplit());
    // The prompt of a model at an address of the user's, as the trained one will be evaluated.
    Json parameters = m_plan.parameters;
    parameters["policy"] = "http://127.0.0.1/v1";
    if (!split.isEmpty())
        parameters["split"] = split.toStdString();
    else if (!hasMember(parameters, "tasks"))
        parameters.emplace("episodes", usualSeeds);
    const Result<RunSettings> settings = RunSettings::fromParameters(parameters);
    if (!settings)
        co_return Failure(settings.error());

    Secrets &secrets = *m_target.secrets();
    Probe probe(m_target.endpoint(), *settings, secrets, manifestTasksOf(m_plan.target));
    ES_TRY_VALUE(const Probe::Findings findings, probe.run());
    if (findings.description.usesTools() && findings.tools.empty())
        co_return fail(ErrorCode::Unsupported, "The environment lists no tool that a model could call.");
    for (const QString &warning : findings.warnings)
        log("warning: " + secrets.scrubbed(warning));

    const Target &target = m_plan.target;
    m_files.envSpec = {.title = runTitleOf(target, m_target.endpoint(), findings.description),
                       .description = findings.description,
                       .tools = findings.tools,
                       .secretFields = RewardRules::of(target).secretFields};
    m_files.settings = findings.settings;
    m_files.settings.reset = secrets.conceal(findings.settings.reset);
    if (target.isRemote())
        m_files.url = target.isShared() ? m_target.url().toString(QUrl::RemoveUserInfo) : usualServer;
    else
        m_files.serve = m_plan.serve;
    co_return {};
}

Task<> TrainerJob::write()
{
    const QDir folder(m_plan.folder);
    const QMap<QString, QByteArray> files = m_files.contents();
    QStringList others = files.keys();
    others.removeIf([&](const QString &name) {
        return !folder.exists(name) || readFile(folder.filePath(name)) == files[name];
    });
    const QString clash = compose("The folder has another %1.", others.join(", "));
    if (!others.isEmpty() && !Project::findManifest(folder.path()).isEmpty())
        co_return fail(ErrorCode::Usage, clash + " It is a project, whose files are never replaced.",
                       "Give the script a folder of its own.", folder.path());
    if (!others.isEmpty() && !m_plan.overwrites) {
        ES_TRY_VALUE(const bool replaces, ask(clash + " Replace what is there?"));
        if (!replaces)
            co_return fail(ErrorCode::Usage, clash, "Choose another folder, or give --overwrite.",
                           folder.path());
    }
    for (auto file = files.begin(); file != files.end(); ++file) {
        if (const Result<> written = writeFile(folder.filePath(file.key()), *file); !written)
            co_return written;
    }
    co_return {};
}

QString TrainerJob::datasetText() const
{
    const RunSettings &settings = m_files.settings;
    if (!settings.hasTasks())
        return counted(settings.episodes, "seed");
    const QString &split = settings.taskFilter.split;
    return counted(settings.episodes, "task") + (split.isEmpty() ? QString() : " of the split " + split);
}

} // namespace es
