#include "spacebrowser.h"

#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/hub/download.h"
#include "core/hub/fork.h"

namespace es {

SpaceBrowser::SpaceBrowser(HubAccount &account, QObject *parent) : QObject(parent), m_account(account) {}

void SpaceBrowser::search(const HubClient::Search &search)
{
    m_account.identify();
    m_account.load(this, [this, search] {
        m_searching.reset(new HubClient(m_account.access(), this));
        m_searching->search(search, [this](const Result<std::vector<SpaceInfo>> &found) {
            m_searching.reset();
            m_hasSearched = found.has_value();
            m_spaces = found.value_or(std::vector<SpaceInfo>());
            emit changed();
            if (!found)
                emit failed(found.error());
        });
        emit changed();
    });
}

bool SpaceBrowser::isOwn(const SpaceInfo &space) const
{
    return m_account.user()
           && m_account.user()->owners().contains(space.id.section('/', 0, 0), Qt::CaseInsensitive);
}

void SpaceBrowser::refresh(const QString &id)
{
    act(compose("Asking about %1…", id),
        [this, id](HubClient &hub, const Callback<QString> &report) { reportStatus(hub, id, report); });
}

void SpaceBrowser::restart(const QString &id)
{
    act(compose("Restarting %1…", id), [this, id](HubClient &hub, const Callback<QString> &report) {
        hub.restart(id, false, onSuccess(report, [=, this, &hub] { reportStatus(hub, id, report); }));
    });
}

void SpaceBrowser::pause(const QString &id)
{
    act(compose("Pausing %1…", id), [this, id](HubClient &hub, const Callback<QString> &report) {
        hub.pause(id, onSuccess(report, [=, this, &hub] { reportStatus(hub, id, report); }));
    });
}

void SpaceBrowser::fork(const QString &id, const QString &target, bool isPrivate)
{
    act(compose("Forking %1…", id), [=, this](HubClient &hub, const Callback<QString> &report) {
        forkSpace(hub, id, target, {isPrivate}, onSuccess(report, [=, this, &hub](const ForkedSpace &copy) {
                      reportStatus(hub, copy.id, onSuccess(report, [report, copy](const QString &status) {
                                       report(status + ". " + copy.account());
                                   }));
                  }));
    });
}

void SpaceBrowser::download(const QString &id, const QString &parentFolder)
{
    const QString folder = parentFolder + '/' + id.section('/', 1);
    act(compose("Downloading %1…", id), [=, this](HubClient &hub, const Callback<QString> &report) {
        downloadSpace(
            hub, id, folder,
            [=, this](const QString &, qint64 fetched, qint64 total) {
                emit reported(compose("Downloading %1: %2 of %3 files…", id, fetched, total), false);
            },
            onSuccess(report, [=, this] {
                report(compose("Downloaded %1 to %2", id, folder));
                emit downloaded(folder);
            }));
    });
}

void SpaceBrowser::cancel()
{
    if (m_acting)
        m_acting->cancel();
}

void SpaceBrowser::followLog(const QString &id, LogStream::Kind kind)
{
    m_log.reset(new LogStream(m_account.access(), id, kind, this));
    connect(m_log.get(), &LogStream::lineRead, this, &SpaceBrowser::logged);
    connect(m_log.get(), &LogStream::ended, this, [this] {
        if (!m_log->outcome())
            emit failed(m_log->outcome().error());
    });
}

void SpaceBrowser::act(const QString &underWay, const Action &action)
{
    if (m_acting)
        return;
    m_acting.reset(new HubClient(m_account.access(), this));
    emit changed();
    emit reported(underWay, false);
    action(*m_acting, [this](const Result<QString> &outcome) {
        m_acting.reset();
        emit changed();
        emit(outcome ? reported(*outcome, true) : failed(outcome.error()));
    });
}

void SpaceBrowser::reportStatus(HubClient &hub, const QString &id, const Callback<QString> &report)
{
    hub.info(id, onSuccess(report, [this, report](const SpaceInfo &space) {
                 const auto listed = std::ranges::find(m_spaces, space.id, &SpaceInfo::id);
                 *(listed == m_spaces.end() ? m_spaces.emplace(m_spaces.begin()) : listed) = space;
                 if (space.runtime.hasFailed())
                     return report(Failure(space.runtime.obstacle(space.id)));
                 report(compose("%1: %2, %3, on %4", space.id, space.runtime.stageText(), space.visibility(),
                                space.runtime.hardware.isEmpty() ? QString("no hardware")
                                                                 : space.runtime.hardware));
             }));
}

} // namespace es
