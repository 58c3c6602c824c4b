#pragma once

#include "hubhttp.h"
#include "space.h"

namespace es {

/// One function for each route of the Hub's API. Every id must have passed parseRepoId(). An id without a
/// kind names a Space.
class HubClient : public HubHttp
{
public:
    using HubHttp::HubHttp;

    static constexpr std::size_t all = std::numeric_limits<std::size_t>::max();

    struct Search
    {
        QString words = {};
        QString owner = {};
        int most = 50;
    };

    /// The Hub rate-limits this route tightly, so cache the result.
    Task<HubUser> whoAmI();
    /// Searches the Spaces tagged openenv, the most liked first.
    Task<std::vector<SpaceInfo>> search(Search search);
    Task<SpaceInfo> info(QString id);
    Task<RepoInfo> repoInfo(Repo repo);
    Task<SpaceRuntime> runtime(QString id);
    Task<RemoteFiles> files(Repo repo, QString revision);
    Task<QByteArray> readFile(QString id, QString revision, QString path);
    /// `kind` is "variables" or "secrets". The values of secrets come back empty.
    Task<Variables> entries(QString id, QString kind);
    /// Returns the Hub's warnings about a README.
    Task<QStringList> validateReadme(Repo::Kind kind, QByteArray content);

    /// These return false if the repository already existed.
    Task<bool> createSpace(const QString &id, bool isPrivate, const QString &hardware);
    Task<bool> createDataset(QString id, bool isPrivate);
    /// Gives true while the Hub is still copying the large files.
    Task<bool> duplicate(QString source, QString id, SpaceSettings settings);
    Task<> setPrivate(const Repo &repo, bool isPrivate);
    Task<> setHardware(const QString &id, const QString &hardware);
    Task<> setEntry(const QString &id, const QString &kind, const QString &name, const QString &value);
    Task<> removeEntry(QString id, QString kind, QString name);
    Task<> restart(const QString &id, bool rebuilds);
    Task<> pause(const QString &id);

    QUrl api(const Repo &repo, const QString &route = {}) const
    {
        return access().url("/api" + repo.path() + route);
    }
    QUrl spaceApi(const QString &id, const QString &route = {}) const { return api(Repo::space(id), route); }
    QUrl treeUrl(const Repo &repo, const QString &revision) const;
    QUrl fileUrl(const QString &id, const QString &revision, const QString &path) const;
    /// Follows a list's pages until it has `most` items.
    Task<Json> list(HubCall page, std::size_t most);

    static RemoteFiles filesIn(const Json &tree);

private:
    Task<bool> create(Repo repo, bool isPrivate, Json body);
    Task<> change(QString purpose, QByteArray method, QUrl url, Json body);
};

} // namespace es
