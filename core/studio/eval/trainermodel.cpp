#include "trainermodel.h"

#include "core/operations/trainer.h"

namespace es {

void TrainerModel::write(const QString &folder, const QString &split)
{
    TrainerRequest request{m_openTarget.spec()};
    request.outputFolder = folder;
    const Json chosen = m_policy.parameters();
    for (const char *name : {"prompt", "show_rewards"}) {
        if (hasMember(chosen, name))
            request.parameters[name] = chosen[name];
    }
    if (!split.isEmpty())
        request.parameters["split"] = split.toStdString();

    m_job.reset(new TrainerJob(request.plan(), this));
    m_job->allowQuestions();
    connect(m_job.get(), &Job::progressed, this, [this] {
        if (!m_job->question().isEmpty())
            emit asked(m_job->question());
    });
    connect(m_job.get(), &Job::ended, this, [this, folder, url = m_openTarget.url()] {
        const Owned<TrainerJob> job = std::move(m_job);
        if (!job->outcome())
            return emit finished(job->outcome().error().summary(), false);
        const QString written =
            compose("%1/train.py trains on %2. Install its requirements.txt, and run it with Python.", folder,
                    job->datasetText());
        const QString watching = compose("To watch its sessions here, add --url %1.", url.toString());
        emit finished((QStringList{written, watching} + job->logLines()).join("\n\n"), true);
    });
    m_job->start();
}

void TrainerModel::replaceFiles()
{
    if (m_job)
        m_job->answer(true);
}

} // namespace es
