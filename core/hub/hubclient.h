#pragma once

#include "hubhttp.h"
#include "space.h"

namespace es {

/// The Hub's routes, a call each. Every id has been through parseRepoId(), and one without a kind is a
/// Space's.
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

    /// The Hub limits this route tightly, so keep its answer.
    void whoAmI(Callback<HubUser> done);
    /// Among those tagged openenv, the most liked first.
    void search(const Search &search, Callback<std::vector<SpaceInfo>> done);

    void info(const QString &id, Callback<SpaceInfo> done);
    void repoInfo(const Repo &repo, Callback<RepoInfo> done);
    void runtime(const QString &id, Callback<SpaceRuntime> done);
    void files(const Repo &repo, const QString &revision, Callback<RemoteFiles> done);
    void readFile(const QString &id, const QString &revision, const QString &path, Callback<QByteArray> done);
    /// `kind` is "variables" or "secrets", whose values come back empty.
    void entries(const QString &id, const QString &kind, Callback<Variables> done);
    /// Gives its warnings.
    void validateReadme(Repo::Kind kind, const QByteArray &content, Callback<QStringList> done);

    /// Each gives false if it was there already.
    void createSpace(const QString &id, bool isPrivate, const QString &hardware, Callback<bool> done);
    void createDataset(const QString &id, bool isPrivate, Callback<bool> done);
    /// Gives true while the Hub is still copying the large files.
    void duplicate(const QString &source, const QString &id, const SpaceSettings &settings,
                   Callback<bool> done);
    void setPrivate(const Repo &repo, bool isPrivate, Callback<> done);
    void setHardware(const QString &id, const QString &hardware, Callback<> done);
    void setEntry(const QString &id, const QString &kind, const QString &name, const QString &value,
                  Callback<> done);
    void removeEntry(const QString &id, const QString &kind, const QString &name, Callback<> done);
    void restart(const QString &id, bool rebuilds, Callback<> done);
    void pause(const QString &id, Callback<> done);

    QUrl api(const Repo &repo, const QString &route = {}) const
    {
        return access().url("/api" + repo.path() + route);
    }
    QUrl spaceApi(const QString &id, const QString &route = {}) const { return api(Repo::space(id), route); }
    QUrl treeUrl(const Repo &repo, const QString &revision) const;
    QUrl fileUrl(const QString &id, const QString &revision, const QString &path) const;
    /// Follows a list's pages until it has `most` items.
    void list(const HubCall &firstPage, std::size_t most, Callback<Json> done, Json found = Json::array());

    static RemoteFiles filesIn(const Json &tree);

private:
    void create(const Repo &repo, bool isPrivate, Json body, Callback<bool> done);
    void change(const QString &purpose, const QByteArray &method, const QUrl &url, const Json &body,
                Callback<> done);
};

} // namespace es
