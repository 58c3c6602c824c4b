#include "hubclient.h"

#include "core/base/text.h"

namespace es {
namespace {

const char *visibilityName(bool isPrivate)
{
    return isPrivate ? "private" : "public";
}

Json keysAndValues(const Variables &variables)
{
    Json list = Json::array();
    for (auto entry = variables.begin(); entry != variables.end(); ++entry)
        list.push_back({{"key", entry.key().toStdString()}, {"value", entry->toStdString()}});
    return list;
}

} // namespace

Task<HubUser> HubClient::whoAmI()
{
    ES_TRY(access().requireToken());
    ES_TRY_VALUE(const Json json, ask({"accept the token", "GET", access().url("/api/whoami-v2")}));
    const HubUser user = HubUser::fromJson(json);
    if (user.name.isEmpty())
        co_return fail(ErrorCode::Unavailable, "The Hub's answer names no user.", "Check HF_ENDPOINT.");
    co_return user;
}

Task<std::vector<SpaceInfo>> HubClient::search(Search search)
{
    QString path = compose("/api/spaces?filter=openenv&sort=likes&limit=%1", search.most);
    for (const char *field : {"cardData", "likes", "private", "runtime", "subdomain", "visibility"})
        path += compose("&expand=%1", field);
    for (const auto &[name, value] :
         {std::pair("search", search.words.trimmed()), {"author", search.owner}}) {
        if (!value.isEmpty())
            path += compose("&%1=%2", name, QUrl::toPercentEncoding(value));
    }
    ES_TRY_VALUE(const Json items, list({"list the Spaces", "GET", access().url(path)}, search.most));
    co_return mapped<std::vector<SpaceInfo>>(items, SpaceInfo::fromJson);
}

Task<SpaceInfo> HubClient::info(QString id)
{
    ES_TRY_VALUE(const Json json, ask({"find the Space " + id, "GET", spaceApi(id)}));
    co_return SpaceInfo::fromJson(json);
}

Task<RepoInfo> HubClient::repoInfo(Repo repo)
{
    ES_TRY_VALUE(const Json json, ask({compose("find the %1 %2", repo.noun(), repo.id), "GET", api(repo)}));
    co_return RepoInfo::fromJson(json);
}

Task<SpaceRuntime> HubClient::runtime(QString id)
{
    ES_TRY_VALUE(const Json json, ask({"give the status of " + id, "GET", spaceApi(id, "/runtime")}));
    co_return SpaceRuntime::fromJson(json);
}

Task<RemoteFiles> HubClient::files(Repo repo, QString revision)
{
    ES_TRY_VALUE(const Json tree,
                 list({"list the files of " + repo.id, "GET", treeUrl(repo, revision)}, all));
    co_return filesIn(tree);
}

RemoteFiles HubClient::filesIn(const Json &tree)
{
    RemoteFiles found;
    for (const Json &entry : tree) {
        const Json &lfs = member(entry, "lfs");
        const Json &stored = lfs.is_object() ? lfs : entry;
        const Json &size = member(stored, "size");
        if (member(entry, "type") == "file") {
            found.insert(textOf(member(entry, "path")), {size.is_number_integer() ? size.get<qint64>() : -1,
                                                         textOf(member(stored, "oid")), lfs.is_object()});
        }
    }
    return found;
}

QUrl HubClient::treeUrl(const Repo &repo, const QString &revision) const
{
    return api(repo, compose("/tree/%1?recursive=true&expand=false", revision));
}

QUrl HubClient::fileUrl(const QString &id, const QString &revision, const QString &path) const
{
    return access().url(
        compose("/spaces/%1/resolve/%2/%3", id, revision, QUrl::toPercentEncoding(path, "/")));
}

Task<QByteArray> HubClient::readFile(QString id, QString revision, QString path)
{
    ES_TRY_VALUE(const HubAnswer answer, send({"give the file " + path, "GET", fileUrl(id, revision, path)}));
    co_return answer.body;
}

Task<Variables> HubClient::entries(QString id, QString kind)
{
    ES_TRY_VALUE(const Json json,
                 ask({compose("list the %1 of %2", kind, id), "GET", spaceApi(id, '/' + kind)}));
    Variables found;
    for (const auto &[name, entry] : membersOf(json))
        found.insert(toQString(name), textOf(member(entry, "value")));
    co_return found;
}

Task<QStringList> HubClient::validateReadme(Repo::Kind kind, QByteArray content)
{
    const Json body{{"content", content.toStdString()}, {"repoType", Repo{kind}.type().toStdString()}};
    ES_AWAIT(Result<Json> verdict,
             ask({"accept the README", "POST", access().url("/api/validate-yaml"), jsonBody(body)}));
    if (!verdict && verdict.error().code == ErrorCode::InvalidInput)
        verdict.error().hint =
            "Correct that between the --- lines at the top of README.md. Nothing was changed on the Hub.";
    if (!verdict)
        co_return Failure(verdict.error());
    co_return mapped(member(*verdict, "warnings"),
                     [&](const Json &warning) { return textOf(member(warning, "message")); });
}

Task<bool> HubClient::createSpace(const QString &id, bool isPrivate, const QString &hardware)
{
    Json body{{"sdk", "docker"}};
    if (!hardware.isEmpty())
        body["hardware"] = hardware.toStdString();
    return create(Repo::space(id), isPrivate, std::move(body));
}

Task<bool> HubClient::createDataset(QString id, bool isPrivate)
{
    ES_AWAIT(Result<bool> made, create(Repo::dataset(id), isPrivate, Json::object()));
    // This route's address does not tell the kind, so the usual hints are for a Space.
    if (!made && made.error().code == ErrorCode::PermissionDenied)
        made.error().hint =
            compose("Check the owner's name and plan, and that your token may write there: %1.",
                    access().tokensPage().toString());
    co_return made;
}

Task<bool> HubClient::create(Repo repo, bool isPrivate, Json body)
{
    body["name"] = repo.id.section('/', 1).toStdString();
    body["organization"] = repo.id.section('/', 0, 0).toStdString();
    body["visibility"] = visibilityName(isPrivate);
    body["type"] = repo.type().toStdString();
    ES_AWAIT(const Result<> made, change(compose("create the %1 %2", repo.noun(), repo.id), "POST",
                                         access().url("/api/repos/create"), body));
    if (!made && made.error().code == ErrorCode::Mismatch
        && !made.error().message.contains("conflicting operation"))
        co_return false;
    co_return made.map([] { return true; });
}

Task<bool> HubClient::duplicate(QString source, QString id, SpaceSettings settings)
{
    Json body{{"repository", id.toStdString()},
              {"visibility", visibilityName(settings.isPrivate.value_or(true))},
              {"hardware", settings.hardware.isEmpty() ? "cpu-basic" : settings.hardware.toStdString()}};
    // An empty list may take the place of the variables that would be copied.
    if (!settings.secrets.isEmpty())
        body["secrets"] = keysAndValues(settings.secrets);
    if (!settings.variables.isEmpty())
        body["variables"] = keysAndValues(settings.variables);
    ES_TRY_VALUE(const Json reply,
                 ask({compose("copy %1 to %2", source, id), "POST", spaceApi(source, "/duplicate"),
                      jsonBody(body), HubCall::Effect::Setting}));
    co_return member(reply, "filesCopyPending") == true;
}

Task<> HubClient::setPrivate(const Repo &repo, bool isPrivate)
{
    return change(compose("make %1 %2", repo.id, visibilityName(isPrivate)), "PUT", api(repo, "/settings"),
                  {{"visibility", visibilityName(isPrivate)}});
}

Task<> HubClient::setHardware(const QString &id, const QString &hardware)
{
    return change(compose("move %1 to %2", id, hardware), "POST", spaceApi(id, "/hardware"),
                  {{"flavor", hardware.toStdString()}});
}

Task<> HubClient::setEntry(const QString &id, const QString &kind, const QString &name, const QString &value)
{
    return change(compose("set %1 in %2", name, id), "POST", spaceApi(id, '/' + kind),
                  {{"key", name.toStdString()}, {"value", value.toStdString()}});
}

Task<> HubClient::removeEntry(QString id, QString kind, QString name)
{
    ES_AWAIT(const Result<> removed, change(compose("remove %1 from %2", name, id), "DELETE",
                                            spaceApi(id, '/' + kind), {{"key", name.toStdString()}}));
    // An attempt whose answer was lost may have removed it.
    co_return !removed && removed.error().code == ErrorCode::NotFound ? Result<>() : removed;
}

Task<> HubClient::restart(const QString &id, bool rebuilds)
{
    return change("restart " + id, "POST", spaceApi(id, rebuilds ? "/restart?factory=true" : "/restart"),
                  nullptr);
}

Task<> HubClient::pause(const QString &id)
{
    return change("pause " + id, "POST", spaceApi(id, "/pause"), nullptr);
}

Task<Json> HubClient::list(HubCall page, std::size_t most)
{
    Json found = Json::array();
    while (true) {
        ES_TRY_VALUE(const HubAnswer answer, send(page));
        const Json items = answer.parsedBody().value_or(nullptr);
        if (!items.is_array())
            co_return fail(ErrorCode::Unavailable,
                           compose("Asked to %1, the Hub gave no list.", page.purpose), "Check HF_ENDPOINT.");
        std::copy_n(items.begin(), std::min(items.size(), most - found.size()), std::back_inserter(found));
        const QUrl next = answer.nextPage();
        if (next.isEmpty() || next == page.url || items.empty() || found.size() == most)
            co_return found;
        page.url = next;
    }
}

Task<> HubClient::change(QString purpose, QByteArray method, QUrl url, Json body)
{
    ES_TRY(access().requireToken());
    ES_TRY(send(
        {purpose, method, url, body.is_null() ? QByteArray() : jsonBody(body), HubCall::Effect::Setting}));
    co_return {};
}

} // namespace es
