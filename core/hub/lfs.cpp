#include "lfs.h"

#include "core/base/text.h"
#include "core/base/waiting.h"

#include <map>

namespace es {
namespace {

constexpr const char *lfsMediaType = "application/vnd.git-lfs+json";
constexpr int transfersAtOnce = 4;

/// Uploads one object, following the actions that the batch request returned for it.
struct Transfer
{
    QUrl address(const Json &href) const
    {
        // A mirror passes on the addresses of the Hub behind it.
        const QString usual = HubAccess().endpoint + '/';
        const QString text = textOf(href);
        return text.startsWith(usual) ? http->access().url(text.mid(usual.size() - 1))
                                      : QUrl::fromEncoded(text.toUtf8());
    }

    HubCall call(const QByteArray &method, const Json &href, const QByteArray &body,
                 const QByteArray &mediaType) const
    {
        return {.purpose = "store " + object.file.path,
                .method = method,
                .url = address(href),
                .body = body,
                .mediaType = mediaType,
                .sendsToken = false};
    }

    Task<HubAnswer> put(const Json &href, qint64 offset, qint64 size) const
    {
        HubCall sending = call("PUT", href, object.file.content.mid(offset, size), {});
        sending.file = {object.file.source, offset, size};
        sending.sent = [this, offset](qint64 bytes) { progressed(object.sha256, offset + bytes); };
        return http->send(sending);
    }

    Task<> putInParts(Json upload) const
    {
        const Json &header = member(upload, "header");
        const qint64 partBytes = plainText(member(header, "chunk_size")).toLongLong();
        std::map<int, Json> addresses;
        for (const auto &[name, href] : membersOf(header)) {
            if (const int number = toQString(name).toInt(); number > 0)
                addresses[number] = href;
        }
        const qint64 size = object.file.size;
        if (partBytes <= 0 || std::ssize(addresses) != (size + partBytes - 1) / partBytes)
            co_return fail(ErrorCode::Unavailable,
                           compose("The Hub's parts do not add up to the size of %1.", object.file.path));
        Json parts = Json::array();
        for (const auto &part : addresses) {
            const qint64 offset = std::ssize(parts) * partBytes;
            ES_TRY_VALUE(const HubAnswer stored,
                         put(part.second, offset, std::min(partBytes, size - offset)));
            parts.push_back(
                {{"partNumber", parts.size() + 1}, {"etag", stored.headers["etag"].toStdString()}});
        }
        const Json whole{{"oid", object.sha256.toStdString()}, {"parts", parts}};
        ES_TRY(http->send(call("POST", member(upload, "href"), jsonBody(whole), lfsMediaType)));
        co_return {};
    }

    Task<> run() const
    {
        if (answer.is_null() || hasMember(answer, "error"))
            co_return fail(ErrorCode::Failed,
                           compose("The Hub will not store %1: %2", object.file.path,
                                   answer.is_null() ? QString("it left the file out of its answer.")
                                                    : textOf(member(answer["error"], "message"))));
        const Json &upload = member(member(answer, "actions"), "upload");
        const Json &verify = member(member(answer, "actions"), "verify");
        if (hasMember(member(upload, "header"), "chunk_size"))
            ES_TRY(putInParts(upload));
        else if (!upload.is_null())
            ES_TRY(put(member(upload, "href"), 0, object.file.size));
        if (!upload.is_null() && !verify.is_null()) {
            const Json stored{{"oid", object.sha256.toStdString()}, {"size", object.file.size}};
            HubCall verifying = call("POST", member(verify, "href"), jsonBody(stored), "application/json");
            verifying.sendsToken = true;
            ES_TRY(http->send(verifying));
        }
        progressed(object.sha256, object.file.size);
        co_return {};
    }

    HubHttp *http;
    LfsObject object;
    Json answer;
    LfsProgress progressed;
};

Task<> uploadBatch(HubHttp *http, HubCall asking, Json request, std::vector<LfsObject> objects,
                   LfsProgress progressed)
{
    for (const LfsObject &object : objects)
        request["objects"].push_back({{"oid", object.sha256.toStdString()}, {"size", object.file.size}});
    asking.body = jsonBody(request);
    ES_TRY_VALUE(const Json reply, http->ask(asking));
    std::map<QString, Json> answers;
    for (const Json &answer : member(reply, "objects"))
        answers[textOf(member(answer, "oid"))] = answer;
    std::vector<Transfer> transfers;
    transfers.reserve(objects.size());
    for (const LfsObject &object : objects)
        transfers.push_back({http, object, answers[object.sha256], progressed});
    ES_RETURN(forEachConcurrently(transfers.size(), transfersAtOnce,
                                  [&](std::size_t index) { return transfers[index].run(); }));
}

} // namespace

Task<> uploadToLfs(HubHttp *http, Repo repo, bool isForPullRequest, std::vector<LfsObject> objects,
                   LfsProgress progressed)
{
    const HubCall asking{.purpose = "prepare for the large files",
                         .method = "POST",
                         .url = http->access().url(repo.path() + ".git/info/lfs/objects/batch"),
                         .mediaType = lfsMediaType};
    Json request{
        {"operation", "upload"}, {"transfers", Json::array({"basic", "multipart"})}, {"hash_algo", "sha256"}};
    // Naming the branch would ask for the right to write to it.
    if (!isForPullRequest)
        request["ref"]["name"] = "main";

    std::vector<std::vector<LfsObject>> batches;
    QSet<QString> seen;
    for (const LfsObject &object : objects) {
        if (seen.contains(object.sha256))
            continue;
        if (seen.size() % filesInARequest == 0)
            batches.emplace_back();
        seen.insert(object.sha256);
        batches.back().push_back(object);
    }
    for (const std::vector<LfsObject> &batch : batches)
        ES_TRY(uploadBatch(http, asking, request, batch, progressed));
    co_return {};
}

} // namespace es
