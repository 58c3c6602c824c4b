#pragma once

#include "hubclient.h"
#include "outgoingfile.h"

#include <QTemporaryFile>

namespace es {

/// One commit to a Space or a dataset: all of it arrives, or none.
class RepoCommit : public QObject
{
    Q_OBJECT

public:
    struct Request
    {
        Repo repo;
        /// The Hub refuses the commit if main is no longer here, which makes it safe to send twice.
        QString parent;
        QString summary;
        std::vector<OutgoingFile> files;
        QStringList removed;
        bool opensPullRequest = false;
    };

    struct Receipt
    {
        /// Empty if nothing was left to send.
        QString sha = {};
        QString pullRequestUrl = {};
    };

    RepoCommit(HubClient &hub, Request request);

    Task<Receipt> send();
    /// After a failure: the commit was sent, and the Hub could not be asked, or may still be working on it.
    bool mayHaveArrived() const { return m_mayHaveArrived; }

signals:
    void progressed(qint64 bytes, qint64 totalBytes);
    void logged(const QString &line);

private:
    struct Entry
    {
        OutgoingFile file;
        bool isInLfs = false;
        QString digest = {};
    };

    QUrl route(const QString &name) const;
    Task<> askModes(std::size_t first);
    static Result<std::vector<Entry>> writeBody(const QString &path, const Request &request,
                                                std::vector<Entry> entries, const std::stop_token &stop);
    Task<> uploadLargeFiles();
    Task<Receipt> sendBody();
    Task<std::optional<Receipt>> lookForCommit();
    Task<std::optional<Receipt>> lookForPullRequest();
    bool isContainedIn(const RemoteFiles &files) const;
    void advance(const QString &part, qint64 bytes);

    HubClient &m_hub;
    Request m_request;
    std::vector<Entry> m_entries;
    std::shared_ptr<QTemporaryFile> m_body;
    QHash<QString, qint64> m_sentByPart;
    qint64 m_sent = 0;
    qint64 m_total = 0;
    bool m_mayHaveArrived = false;
};

} // namespace es
