#include "exportjob.h"

#include "core/base/text.h"
#include "core/base/waiting.h"

#include <QFileInfo>

namespace es {

namespace {

Result<QString> writeRollouts(const EvalRun &run, const ExportJob::Request &request,
                              const std::stop_token &stop)
{
    ES_ASSIGN_OR_RETURN(const std::shared_ptr<RolloutWriter> writer, RolloutWriter::open(request.output));
    const QSet<qint64> written = writer->skipWritten(run.settings().episodes);
    ES_RETURN_IF_FAILED(writer->begin(run, request.builtIns));
    ES_RETURN_IF_FAILED(writer->follow(run));
    for (qint64 episode = 0; episode < run.settings().episodes; ++episode) {
        if (stop.stop_requested())
            return cancelled();
        if (const Outcome *outcome = run.find(episode); outcome && !written.contains(episode))
            ES_RETURN_IF_FAILED(writer->add(*outcome));
    }
    ES_RETURN_IF_FAILED(writer->finish());
    const QString backup = writer->backupPath().section('/', -1);
    return writer->tally().summary()
           + (backup.isEmpty() ? "" : compose(" The earlier rollouts are now in %1.", backup));
}

} // namespace

ExportJob::ExportJob(const EvalRun &run, Request request, QObject *parent)
    : Job(parent), m_run(std::make_shared<const EvalRun>(run)), m_request(std::move(request))
{
}

Task<> ExportJob::run()
{
    const bool pushes = !m_request.dataset.id.isEmpty();
    if (pushes)
        ES_TRY(checkDatasetPush(m_request.dataset.id, m_request.hub));
    const auto write = [run = m_run, request = m_request, stop = stopToken()] {
        return writeRollouts(*run, request, stop);
    };
    ES_TRY_VALUE(m_summary, inBackground(write));
    if (!pushes)
        co_return {};

    HubClient hub(m_request.hub, stopToken());
    conceal(m_request.hub.token);
    connect(&hub, &HubHttp::noted, this, &ExportJob::log);
    const QString &target = m_run->header().environment.target;
    const RolloutPush push{m_request.output.folder, m_request.dataset,
                           QFileInfo(target).isDir() ? target : QString()};
    ES_TRY_VALUE(const PushedDataset dataset,
                 pushRollouts(&hub, push, std::bind_front(&ExportJob::ask, this)));
    m_summary =
        compose("%1 The dataset is %2, at %3", m_summary, dataset.info.visibility(), dataset.page.toString());
    co_return {};
}

} // namespace es
