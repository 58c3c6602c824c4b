#include "hubclient.h"

#include "core/base/steps.h"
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

void HubClient::whoAmI(Callback<HubUser> done)
{
    if (const Result<> signedIn = access().requireToken(); !signedIn)
        return done(Failure(signedIn.error()));
    ask({"accept the token", "GET", access().url("/api/whoami-v2")},
        onSuccess(done, [done](const Json &json) {
            const HubUser user = HubUser::fromJson(json);
            if (user.name.isEmpty())
                return done(
                    fail(ErrorCode::Unavailable, "The Hub's answer names no user.", "Check HF_ENDPOINT."));
            done(user);
        }));
}

void HubClient::search(const Search &search, Callback<std::vector<SpaceInfo>> done)
{
    QString path = compose("/api/spaces?filter=openenv&sort=likes&limit=%1", search.most);
    for (const char *field : {"cardData", "likes", "private", "runtime", "subdomain", "visibility"})
        path += compose("&expand=%1", field);
    for (const auto &[name, value] :
         {std::pair("search", search.words.trimmed()), {"author", search.owner}}) {
        if (!value.isEmpty())
            path += compose("&%1=%2", name, QUrl::toPercentEncoding(value));
    }
    list({"list the Spaces", "GET", access().url(path)}, search.most,
         onSuccess(done, [done](const Json &items) {
             std::vector<SpaceInfo> spaces;
             std::ranges::transform(items, std::back_inserter(spaces), SpaceInfo::fromJson);
             done(std::move(spaces));
         }));
}

void HubClient::info(const QString &id, Callback<SpaceInfo> done)
{
    ask({"find the Space " + id, "GET", spaceApi(id)},
        [done](const Result<Json> &json) { done(json.map(SpaceInfo::fromJson)); });
}

void HubClient::repoInfo(const Repo &repo, Callback<RepoInfo> done)
{
    ask({compose("find the %1 %2", repo.noun(), repo.id), "GET", api(repo)},
        [done](const Result<Json> &json) { done(json.map(RepoInfo::fromJson)); });
}

void HubClient::runtime(const QString &id, Callback<SpaceRuntime> done)
{
    ask({"give the status of " + id, "GET", spaceApi(id, "/runtime")},
        [done](const Result<Json> &json) { done(json.map(SpaceRuntime::fromJson)); });
}

void HubClient::files(const Repo &repo, const QString &revision, Callback<RemoteFiles> done)
{
    list({"list the files of " + repo.id, "GET", treeUrl(repo, revision)}, all,
         [done](const Result<Json> &tree) { done(tree.map(filesIn)); });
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

void HubClient::readFile(const QString &id, const QString &revision, const QString &path,
                         Callback<QByteArray> done)
{
    send({"give the file " + path, "GET", fileUrl(id, revision, path)},
         onSuccess(done, [done](const HubAnswer &answer) { done(answer.body); }));
}

void HubClient::entries(const QString &id, const QString &kind, Callback<Variables> done)
{
    ask({compose("list the %1 of %2", kind, id), "GET", spaceApi(id, '/' + kind)},
        onSuccess(done, [done](const Json &json) {
            Variables found;
            for (auto entry = json.begin(); json.is_object() && entry != json.end(); ++entry)
                found.insert(toQString(entry.key()), textOf(member(*entry, "value")));
            done(found);
        }));
}

void HubClient::validateReadme(Repo::Kind kind, const QByteArray &content, Callback<QStringList> done)
{
    ask({"accept the README", "POST", access().url("/api/validate-yaml"),
         jsonBody({{"content", content.toStdString()}, {"repoType", Repo{kind}.type().toStdString()}})},
        [done](Result<Json> json) {
            if (!json && json.error().code == ErrorCode::InvalidInput)
                json.error().hint = "Correct that between the --- lines at the top of README.md. Nothing was "
                                    "changed on the Hub.";
            done(json.map([](const Json &verdict) {
                QStringList warnings;
                for (const Json &warning : member(verdict, "warnings"))
                    warnings.append(textOf(member(warning, "message")));
                return warnings;
            }));
        });
}

void HubClient::createSpace(const QString &id, bool isPrivate, const QString &hardware, Callback<bool> done)
{
    Json body{{"sdk", "docker"}};
    if (!hardware.isEmpty())
        body["hardware"] = hardware.toStdString();
    create(Repo::space(id), isPrivate, std::move(body), std::move(done));
}

void HubClient::createDataset(const QString &id, bool isPrivate, Callback<bool> done)
{
    create(Repo::dataset(id), isPrivate, Json::object(), [this, done](Result<bool> made) {
        // This route's address does not tell the kind, so the usual hints are for a Space.
        if (!made && made.error().code == ErrorCode::PermissionDenied)
            made.error().hint =
                compose("Check the owner's name and plan, and that your token may write there: %1.",
                        access().tokensPage().toString());
        done(made);
    });
}

void HubClient::create(const Repo &repo, bool isPrivate, Json body, Callback<bool> done)
{
    body["name"] = repo.id.section('/', 1).toStdString();
    body["organization"] = repo.id.section('/', 0, 0).toStdString();
    body["visibility"] = visibilityName(isPrivate);
    body["type"] = repo.type().toStdString();
    change(compose("create the %1 %2", repo.noun(), repo.id), "POST", access().url("/api/repos/create"), body,
           [done](const Result<> &made) {
               const bool exists = !made && made.error().code == ErrorCode::Mismatch
                                   && !made.error().message.contains("conflicting operation");
               done(exists ? false : made.map([] { return true; }));
           });
}

void HubClient::duplicate(const QString &source, const QString &id, const SpaceSettings &settings,
                          Callback<bool> done)
{
    Json body{{"repository", id.toStdString()},
              {"visibility", visibilityName(settings.isPrivate.value_or(true))},
              {"hardware", settings.hardware.isEmpty() ? "cpu-basic" : settings.hardware.toStdString()}};
    // An empty list may take the place of the variables that would be copied.
    for (const auto &[key, entries] :
         {std::pair("secrets", settings.secrets), {"variables", settings.variables}}) {
        if (!entries.isEmpty())
            body[key] = keysAndValues(entries);
    }
    ask({compose("copy %1 to %2", source, id), "POST", spaceApi(source, "/duplicate"), jsonBody(body),
         HubCall::Effect::Setting},
        onSuccess(done, [done](const Json &reply) { done(member(reply, "filesCopyPending") == true); }));
}

void HubClient::setPrivate(const Repo &repo, bool isPrivate, Callback<> done)
{
    change(compose("make %1 %2", repo.id, visibilityName(isPrivate)), "PUT", api(repo, "/settings"),
           {{"visibility", visibilityName(isPrivate)}}, std::move(done));
}

void HubClient::setHardware(const QString &id, const QString &hardware, Callback<> done)
{
    change(compose("move %1 to %2", id, hardware), "POST", spaceApi(id, "/hardware"),
           {{"flavor", hardware.toStdString()}}, std::move(done));
}

void HubClient::setEntry(const QString &id, const QString &kind, const QString &name, const QString &value,
                         Callback<> done)
{
    change(compose("set %1 in %2", name, id), "POST", spaceApi(id, '/' + kind),
           {{"key", name.toStdString()}, {"value", value.toStdString()}}, std::move(done));
}

void HubClient::removeEntry(const QString &id, const QString &kind, const QString &name, Callback<> done)
{
    change(compose("remove %1 from %2", name, id), "DELETE", spaceApi(id, '/' + kind),
           {{"key", name.toStdString()}}, [done](const Result<> &removed) {
               // An attempt whose answer was lost may have removed it.
               done(!removed && removed.error().code == ErrorCode::NotFound ? Result<>() : removed);
           });
}

void HubClient::restart(const QString &id, bool rebuilds, Callback<> done)
{
    change("restart " + id, "POST", spaceApi(id, rebuilds ? "/restart?factory=true" : "/restart"), nullptr,
           std::move(done));
}

void HubClient::pause(const QString &id, Callback<> done)
{
    change("pause " + id, "POST", spaceApi(id, "/pause"), nullptr, std::move(done));
}

void HubClient::list(const HubCall &firstPage, std::size_t most, Callback<Json> done, Json found)
{
    const auto sofar = std::make_shared<Json>(std::move(found));
    send(firstPage, onSuccess(done, [this, firstPage, most, done, sofar](const HubAnswer &answer) {
             const Json page = answer.json().value_or(nullptr);
             if (!page.is_array())
                 return done(fail(ErrorCode::Unavailable,
                                  compose("Asked to %1, the Hub gave no list.", firstPage.purpose),
                                  "Check HF_ENDPOINT."));
             std::copy_n(page.begin(), std::min(page.size(), most - sofar->size()),
                         std::back_inserter(*sofar));
             HubCall next = firstPage;
             next.url = answer.nextPage();
             if (next.url.isEmpty() || next.url == firstPage.url || page.empty() || sofar->size() == most)
                 done(std::move(*sofar));
             else
                 list(next, most, done, std::move(*sofar));
         }));
}

void HubClient::change(const QString &purpose, const QByteArray &method, const QUrl &url, const Json &body,
                       Callback<> done)
{
    if (const Result<> signedIn = access().requireToken(); !signedIn)
        return done(signedIn);
    send({purpose, method, url, body.is_null() ? HubCall::Body() : jsonBody(body), HubCall::Effect::Setting},
         onSuccess(done, [done](const HubAnswer &) { done({}); }));
}

} // namespace es
