#pragma once

#include "hubaccount.h"

#include "core/hub/logstream.h"

namespace es {

/// A list of Spaces from the Hub, and what can be done with one. One action runs at a time.
class SpaceBrowser : public QObject
{
    Q_OBJECT

public:
    SpaceBrowser(HubAccount &account, QObject *parent);

    void search(const HubClient::Search &search);
    bool isSearching() const { return m_searching != nullptr; }
    bool hasSearched() const { return m_hasSearched; }
    const std::vector<SpaceInfo> &spaces() const { return m_spaces; }
    bool isOwn(const SpaceInfo &space) const;

    void refresh(const QString &id);
    void restart(const QString &id);
    void pause(const QString &id);
    void fork(const QString &id, const QString &target, bool isPrivate);
    /// Into a new folder in `parentFolder`.
    void download(const QString &id, const QString &parentFolder);
    void cancel();
    bool isBusy() const { return m_acting != nullptr; }

    /// In place of any other log.
    void followLog(const QString &id, LogStream::Kind kind);
    void stopLog() { m_log.reset(); }

signals:
    void changed();
    /// What is under way, or with `isDone` what has been done.
    void reported(const QString &text, bool isDone);
    void failed(const es::Error &error);
    void downloaded(const QString &folder);
    void logged(const QString &line);

private:
    using Action = std::function<void(HubClient &, const Callback<QString> &report)>;

    void act(const QString &underWay, const Action &action);
    /// Reads the Space again, puts it into the list, and reports its status.
    void reportStatus(HubClient &hub, const QString &id, const Callback<QString> &report);

    HubAccount &m_account;
    std::vector<SpaceInfo> m_spaces;
    bool m_hasSearched = false;
    Owned<HubClient> m_searching;
    Owned<HubClient> m_acting;
    Owned<LogStream> m_log;
};

} // namespace es
