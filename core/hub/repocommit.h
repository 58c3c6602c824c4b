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
        /// The expected head of main. The Hub rejects the commit if main has moved, so resending is safe.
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
    /// True after a failure if the commit was sent, but the Hub was unreachable or may still be applying it.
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
