#pragma once

#include "core/studio/hubaccount.h"

#include "core/hub/logstream.h"

namespace es {

/// A list of Spaces from the Hub, and what can be done with one. One action runs at a time.
class SpaceBrowser : public QObject
{
    Q_OBJECT

public:
    explicit SpaceBrowser(HubAccount &account) : m_account(account) {}

    void search(const HubClient::Search &search);
    bool isSearching() const { return m_searching.isRunning(); }
    bool hasSearched() const { return m_hasSearched; }
    const std::vector<SpaceInfo> &spaces() const { return m_spaces; }
    bool isOwn(const SpaceInfo &space) const;

    void refresh(const QString &id);
    void restart(const QString &id);
    void pause(const QString &id);
    void fork(const QString &id, const QString &target, bool isPrivate);
    /// Downloads the Space into a new folder in `parentFolder`.
    void download(const QString &id, const QString &parentFolder);
    void cancel() { m_stop.request_stop(); }
    bool isBusy() const { return m_acting.isRunning(); }

    /// Follows the Space's log, and stops following any other.
    void followLog(const QString &id, LogStream::Kind kind);
    void stopLog() { m_following.drop(); }

signals:
    void changed();
    /// What is under way, or with `isDone` what has been done.
    void reported(const QString &text, bool isDone);
    void failed(const es::Error &error);
    void downloaded(const QString &folder);
    void logged(const QString &line);

private:
    Task<std::vector<SpaceInfo>> findSpaces(HubClient::Search search);
    /// `action` makes the task that gives the report.
    void act(const QString &underWay, const std::function<Task<QString>()> &action);
    /// Waits for `change`, reads the Space again, puts it into the list, and gives its status.
    Task<QString> statusAfter(Task<> change, QString id);
    Task<QString> statusOf(QString id);
    Task<QString> forkAndReport(QString id, QString target, bool isPrivate);
    Task<QString> downloadAndReport(QString id, QString folder);
    Task<> readLog(QString id, LogStream::Kind kind);

    HubAccount &m_account;
    std::vector<SpaceInfo> m_spaces;
    bool m_hasSearched = false;
    /// m_stop and m_hub belong to the action in progress.
    std::stop_source m_stop;
    std::optional<HubClient> m_hub;
    TaskSlot m_searching{this};
    TaskSlot m_acting{this};
    TaskSlot m_following{this};
};

} // namespace es
