#include "exportjob.h"

#include "core/base/background.h"
#include "core/base/text.h"

#include <QFileInfo>

namespace es {

namespace {

Result<QString> writeRollouts(const EvalRun &run, const ExportJob::Request &request,
                              const std::stop_token &stop)
{
    return RolloutWriter::open(request.output).and_then([&](const std::shared_ptr<RolloutWriter> &writer) {
        const QSet<qint64> written = writer->skipWritten(run.settings().episodes);
        Result<> outcome = writer->begin(run, request.builtIns).and_then([&] { return writer->follow(run); });
        run.forEachOutcome([&](const Outcome &episode) {
            if (outcome && stop.stop_requested())
                outcome = fail(ErrorCode::Cancelled, {});
            if (outcome && !written.contains(episode.episode))
                outcome = writer->add(episode).map([](const QString &) {});
        });
        return outcome.and_then([&] { return writer->finish(); }).map([&] {
            const QString backup = writer->backupPath().section('/', -1);
            return writer->tally().summary()
                   + (backup.isEmpty() ? "" : compose(" The earlier ones are now %1.", backup));
        });
    });
}

} // namespace

ExportJob::ExportJob(const EvalRun &run, Request request, QObject *parent)
    : Job(parent), m_run(std::make_shared<const EvalRun>(run)), m_request(std::move(request))
{
}

void ExportJob::run()
{
    if (const Result<> mayPush = m_request.dataset.id.isEmpty()
                                     ? Result<>()
                                     : checkDatasetPush(m_request.dataset.id, m_request.hub);
        !mayPush)
        return end(mayPush);
    if (m_request.onlyPushes)
        return push();
    compute(
        this, true,
        [run = m_run, request = m_request, stop = m_stop.get_token()] {
            return writeRollouts(*run, request, stop);
        },
        [this](const Result<QString> &written) {
            m_summary = written.value_or(QString());
            if (written && !m_request.dataset.id.isEmpty() && state() == State::Running)
                push();
            else
                end(written.map([](const QString &) {}));
        });
}

void ExportJob::push()
{
    m_hub.reset(new HubClient(m_request.hub, this));
    conceal(m_request.hub.token);
    connect(m_hub.get(), &HubHttp::noted, this, &ExportJob::log);
    const QString &target = m_run->header().environment.target;
    pushRollouts(*m_hub,
                 {m_request.output.folder, m_request.dataset, QFileInfo(target).isDir() ? target : QString()},
                 [this](const Result<PushedDataset> &pushed) {
                     end(pushed.map([this](const PushedDataset &dataset) {
                         m_summary = compose("%1 The dataset is %2, at %3", m_summary,
                                             dataset.info.visibility(), dataset.page.toString())
                                         .trimmed();
                     }));
                 });
}

void ExportJob::interrupt()
{
    m_stop.request_stop();
    if (m_hub)
        m_hub->cancel();
}

} // namespace es
