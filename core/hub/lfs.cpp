#include "lfs.h"

#include "core/base/steps.h"
#include "core/base/text.h"

#include <map>

namespace es {
namespace {

constexpr const char *lfsMediaType = "application/vnd.git-lfs+json";
constexpr int transfersAtOnce = 4;

using LfsProgress = std::function<void(const QString &, qint64)>;

/// One object, by the actions that the batch request gave for it.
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

    HubCall call(const QByteArray &method, const Json &href, HubCall::Body body,
                 const QByteArray &mediaType) const
    {
        return {.purpose = "store " + object.file.path,
                .method = method,
                .url = address(href),
                .body = std::move(body),
                .mediaType = mediaType,
                .sendsToken = false};
    }

    AsyncStep put(const Json &href, qint64 offset, qint64 size, const std::shared_ptr<Json> &parts = {}) const
    {
        const OutgoingFile &file = object.file;
        HubCall sending = call("PUT", href, {file.content.mid(offset, size), file.source, offset, size}, {});
        sending.sent = [progressed = progressed, sha256 = object.sha256, offset](qint64 bytes) {
            progressed(sha256, offset + bytes);
        };
        return [http = http, sending, parts](const Callback<> &done) {
            http->send(sending, onSuccess(done, [done, parts](const HubAnswer &answer) {
                           if (parts)
                               parts->push_back({{"partNumber", parts->size() + 1},
                                                 {"etag", answer.headers["etag"].toStdString()}});
                           done({});
                       }));
        };
    }

    /// The body is read when the step's turn comes.
    AsyncStep post(HubCall posting, std::function<Json()> body) const
    {
        return [http = http, posting = std::move(posting),
                body = std::move(body)](const Callback<> &done) mutable {
            posting.body = jsonBody(body());
            http->send(posting, onSuccess(done, [done](const HubAnswer &) { done({}); }));
        };
    }

    Result<std::vector<AsyncStep>> inParts(const Json &upload) const
    {
        const Json &header = member(upload, "header");
        const qint64 partBytes = plainText(member(header, "chunk_size")).toLongLong();
        std::map<int, Json> addresses;
        for (const auto &entry : header.items()) {
            if (const int number = toQString(entry.key()).toInt(); number > 0)
                addresses[number] = entry.value();
        }
        const qint64 size = object.file.size;
        if (partBytes <= 0 || std::ssize(addresses) != (size + partBytes - 1) / partBytes)
            return fail(ErrorCode::Unavailable,
                        compose("The Hub's parts do not add up to the size of %1.", object.file.path));
        const auto parts = std::make_shared<Json>(Json::array());
        std::vector<AsyncStep> steps;
        for (const auto &[number, href] : addresses) {
            const qint64 offset = std::ssize(steps) * partBytes;
            steps.push_back(put(href, offset, std::min(partBytes, size - offset), parts));
        }
        steps.push_back(post(
            call("POST", member(upload, "href"), {}, lfsMediaType),
            [parts, oid = object.sha256.toStdString()] { return Json{{"oid", oid}, {"parts", *parts}}; }));
        return steps;
    }

    Result<std::vector<AsyncStep>> steps() const
    {
        if (answer.is_null() || hasMember(answer, "error")) {
            return fail(ErrorCode::Failed,
                        compose("The Hub will not store %1: %2", object.file.path,
                                answer.is_null() ? QString("it left the file out of its answer.")
                                                 : textOf(member(answer["error"], "message"))));
        }
        const Json &upload = member(member(answer, "actions"), "upload");
        const Json &verify = member(member(answer, "actions"), "verify");
        if (upload.is_null())
            return {};
        Result<std::vector<AsyncStep>> made =
            hasMember(member(upload, "header"), "chunk_size")
                ? inParts(upload)
                : std::vector{put(member(upload, "href"), 0, object.file.size)};
        if (made && !verify.is_null()) {
            HubCall verifying = call("POST", member(verify, "href"), {}, "application/json");
            verifying.sendsToken = true;
            made->push_back(post(verifying, [oid = object.sha256.toStdString(), size = object.file.size] {
                return Json{{"oid", oid}, {"size", size}};
            }));
        }
        return made;
    }

    void operator()(const Callback<> &done) const
    {
        Result<std::vector<AsyncStep>> planned = steps();
        if (!planned)
            return done(Failure(planned.error()));
        runSteps(std::move(*planned), onSuccess(done, [done, progressed = progressed, object = object] {
                     progressed(object.sha256, object.file.size);
                     done({});
                 }));
    }

    HubHttp *http;
    LfsObject object;
    Json answer;
    LfsProgress progressed;
};

void uploadBatch(HubHttp &http, HubCall asking, Json request, const std::vector<LfsObject> &objects,
                 const LfsProgress &progressed, const Callback<> &done)
{
    for (const LfsObject &object : objects)
        request["objects"].push_back({{"oid", object.sha256.toStdString()}, {"size", object.file.size}});
    asking.body = jsonBody(request);
    http.ask(asking, onSuccess(done, [&http, objects, progressed, done](const Json &reply) {
                 std::map<QString, Json> answers;
                 for (const Json &answer : member(reply, "objects"))
                     answers[textOf(member(answer, "oid"))] = answer;
                 std::vector<AsyncStep> transfers;
                 transfers.reserve(objects.size());
                 for (const LfsObject &object : objects)
                     transfers.emplace_back(Transfer{&http, object, answers[object.sha256], progressed});
                 runSteps(std::move(transfers), done, transfersAtOnce);
             }));
}

} // namespace

void uploadToLfs(HubHttp &http, const Repo &repo, bool isForPullRequest,
                 const std::vector<LfsObject> &objects, const LfsProgress &progressed, Callback<> done)
{
    const HubCall asking{.purpose = "prepare for the large files",
                         .method = "POST",
                         .url = http.access().url(repo.path() + ".git/info/lfs/objects/batch"),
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
    std::vector<AsyncStep> steps;
    steps.reserve(batches.size());
    for (const std::vector<LfsObject> &batch : batches)
        steps.emplace_back(std::bind_front(uploadBatch, std::ref(http), asking, request, batch, progressed));
    runSteps(std::move(steps), std::move(done));
}

} // namespace es
