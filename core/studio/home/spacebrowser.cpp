#include "spacebrowser.h"

#include "core/base/text.h"
#include "core/hub/download.h"
#include "core/hub/fork.h"

namespace es {

void SpaceBrowser::search(const HubClient::Search &search)
{
    m_account.identify();
    m_searching.start(findSpaces(search), [this](const Result<std::vector<SpaceInfo>> &found) {
        m_hasSearched = found.has_value();
        m_spaces = found.value_or(std::vector<SpaceInfo>());
        emit changed();
        if (!found)
            emit failed(found.error());
    });
    if (isSearching())
        emit changed();
}

Task<std::vector<SpaceInfo>> SpaceBrowser::findSpaces(HubClient::Search search)
{
    ES_TRY(m_account.loaded());
    HubClient hub(m_account.access());
    ES_RETURN(hub.search(search));
}

bool SpaceBrowser::isOwn(const SpaceInfo &space) const
{
    return m_account.user()
           && m_account.user()->owners().contains(space.id.section('/', 0, 0), Qt::CaseInsensitive);
}

void SpaceBrowser::refresh(const QString &id)
{
    act(compose("Asking about %1…", id), [&] { return statusOf(id); });
}

void SpaceBrowser::restart(const QString &id)
{
    act(compose("Restarting %1…", id), [&] { return statusAfter(m_hub->restart(id, false), id); });
}

void SpaceBrowser::pause(const QString &id)
{
    act(compose("Pausing %1…", id), [&] { return statusAfter(m_hub->pause(id), id); });
}

void SpaceBrowser::fork(const QString &id, const QString &target, bool isPrivate)
{
    act(compose("Forking %1…", id), [&] { return forkAndReport(id, target, isPrivate); });
}

void SpaceBrowser::download(const QString &id, const QString &parentFolder)
{
    act(compose("Downloading %1…", id),
        [&] { return downloadAndReport(id, parentFolder + '/' + id.section('/', 1)); });
}

void SpaceBrowser::act(const QString &underWay, const std::function<Task<QString>()> &action)
{
    if (isBusy())
        return;
    m_stop = {};
    m_hub.emplace(m_account.access(), m_stop.get_token());
    emit reported(underWay, false);
    m_acting.start(action(), [this](const Result<QString> &outcome) {
        emit changed();
        emit(outcome ? reported(*outcome, true) : failed(outcome.error()));
    });
    if (isBusy())
        emit changed();
}

Task<QString> SpaceBrowser::statusAfter(Task<> change, QString id)
{
    ES_TRY(std::move(change));
    ES_RETURN(statusOf(id));
}

Task<QString> SpaceBrowser::statusOf(QString id)
{
    ES_TRY_VALUE(const SpaceInfo space, m_hub->info(id));
    const auto listed = std::ranges::find(m_spaces, space.id, &SpaceInfo::id);
    *(listed == m_spaces.end() ? m_spaces.emplace(m_spaces.begin()) : listed) = space;
    if (space.runtime.hasFailed())
        co_return Failure(space.runtime.obstacle(space.id));
    co_return compose("%1: %2, %3, on %4", space.id, space.runtime.stageText(), space.visibility(),
                      space.runtime.hardware.isEmpty() ? QString("no hardware") : space.runtime.hardware);
}

Task<QString> SpaceBrowser::forkAndReport(QString id, QString target, bool isPrivate)
{
    ES_TRY_VALUE(const ForkedSpace copy, forkSpace(&*m_hub, id, target, {isPrivate}));
    ES_TRY_VALUE(const QString status, statusOf(copy.id));
    co_return compose("%1. %2", status, copy.account());
}

Task<QString> SpaceBrowser::downloadAndReport(QString id, QString folder)
{
    const auto report = [&](const QString &, qint64 fetched, qint64 total) {
        emit reported(compose("Downloading %1: %2 of %3 files…", id, fetched, total), false);
    };
    ES_TRY(downloadSpace(&*m_hub, id, folder, report));
    emit downloaded(folder);
    co_return compose("Downloaded %1 to %2", id, folder);
}

void SpaceBrowser::followLog(const QString &id, LogStream::Kind kind)
{
    m_following.start(readLog(id, kind), [this](const Result<> &outcome) {
        if (!outcome)
            emit failed(outcome.error());
    });
}

Task<> SpaceBrowser::readLog(QString id, LogStream::Kind kind)
{
    LogStream log(m_account.access(), id, kind);
    connect(&log, &LogStream::lineRead, this, &SpaceBrowser::logged);
    ES_RETURN(log.read());
}

} // namespace es
