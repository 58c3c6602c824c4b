#include "repocommit.h"

#include "lfs.h"

#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/base/waiting.h"

#include <QRandomGenerator>

namespace es {
namespace {

QByteArray commitLine(const char *key, const Json &value)
{
    return jsonBody({{"key", key}, {"value", value}}) + '\n';
}

QByteArray sampleOf(const OutgoingFile &file)
{
    constexpr qint64 sampleBytes = 512;
    QFile source(file.source);
    return file.source.isEmpty() || !source.open(QIODevice::ReadOnly) ? file.content.left(sampleBytes)
                                                                      : source.read(sampleBytes);
}

} // namespace

RepoCommit::RepoCommit(HubClient &hub, Request request) : m_hub(hub), m_request(std::move(request))
{
    // A pull request is found again by its title.
    if (m_request.opensPullRequest)
        m_request.summary += compose(" (%1)", QString::number(QRandomGenerator::system()->generate(), 16));
}

Task<RepoCommit::Receipt> RepoCommit::send()
{
    for (std::size_t first = 0; first < m_request.files.size(); first += filesInARequest)
        ES_TRY(askModes(first));
    m_body = std::make_shared<QTemporaryFile>(scratchFolder() + "/envstudio-commit-XXXXXX");
    if (!m_body->open())
        co_return fail(ErrorCode::Io, "No temporary file can be made: " + m_body->errorString(),
                       "Check TMPDIR.");
    const auto write = [body = m_body, path = m_body->fileName(), request = m_request, entries = m_entries,
                        stop = m_hub.stopToken()] { return writeBody(path, request, entries, stop); };
    ES_TRY_VALUE(m_entries, inBackground(write));
    ES_TRY(uploadLargeFiles());
    if (m_entries.empty() && m_request.removed.isEmpty())
        co_return Receipt();
    ES_RETURN(sendBody());
}

QUrl RepoCommit::route(const QString &name) const
{
    return m_hub.api(m_request.repo,
                     compose("/%1/main%2", name, m_request.opensPullRequest ? "?create_pr=1" : ""));
}

Task<> RepoCommit::askModes(std::size_t first)
{
    const std::size_t end = std::min(first + filesInARequest, m_request.files.size());
    // The caller has chosen the files. An ignore file that is on the Hub must not take any away.
    Json request{{"files", Json::array()}, {"gitIgnore", "\n"}};
    for (std::size_t index = first; index < end; ++index) {
        const OutgoingFile &file = m_request.files[index];
        request["files"].push_back({{"path", file.path.toStdString()},
                                    {"sample", sampleOf(file).toBase64().toStdString()},
                                    {"size", file.size}});
    }
    ES_TRY_VALUE(const Json reply,
                 m_hub.ask({"prepare for the files", "POST", route("preupload"), jsonBody(request)}));
    QHash<QString, Json> answers;
    for (const Json &answer : member(reply, "files"))
        answers.insert(textOf(member(answer, "path")), answer);
    for (std::size_t index = first; index < end; ++index) {
        const OutgoingFile &file = m_request.files[index];
        const Json &answer = answers[file.path];
        if (member(answer, "shouldIgnore") == true)
            emit logged(
                compose("The Hub's rules for this %1 leave out %2.", m_request.repo.noun(), file.path));
        else
            m_entries.push_back({file, file.size > 0 && member(answer, "uploadMode") == "lfs"});
    }
    co_return {};
}

Result<std::vector<RepoCommit::Entry>> RepoCommit::writeBody(const QString &path, const Request &request,
                                                             std::vector<Entry> entries,
                                                             const std::stop_token &stop)
{
    QFile body(path);
    bool isWhole = body.open(QIODevice::WriteOnly);
    const auto write = [&](const QByteArray &bytes) {
        return isWhole = isWhole && body.write(bytes) == bytes.size();
    };
    Json header{{"summary", request.summary.toStdString()}, {"description", ""}};
    if (!request.parent.isEmpty())
        header["parentCommit"] = request.parent.toStdString();
    write(commitLine("header", header));
    for (const QString &removed : request.removed)
        write(commitLine("deletedFile", {{"path", removed.toStdString()}}));
    for (Entry &entry : entries) {
        ES_ASSIGN_OR_RETURN(entry.digest, entry.file.digest(entry.isInLfs, request.parent, stop));
        const std::string name = entry.file.path.toStdString();
        if (entry.isInLfs) {
            write(commitLine("lfsFile", {{"path", name},
                                         {"algo", "sha256"},
                                         {"oid", entry.digest.toStdString()},
                                         {"size", entry.file.size}}));
            continue;
        }
        // The content is streamed in between the last two quotes.
        const QByteArray line = commitLine("file", {{"path", name}, {"encoding", "base64"}, {"content", ""}});
        const qsizetype gap = line.lastIndexOf('"');
        write(line.left(gap));
        // What was appended after the push began is in neither the digest nor the scan for secrets.
        qint64 unsent = entry.file.size;
        const auto writePiece = [&](const QByteArray &piece) {
            const QByteArray planned = piece.left(unsent);
            unsent -= planned.size();
            return write(planned.toBase64()) && unsent > 0;
        };
        ES_RETURN_IF_FAILED(entry.file.read(writePiece, stop));
        write(line.mid(gap));
    }
    if (!isWhole || !body.flush())
        return fail(ErrorCode::Io, "The commit cannot be written to a temporary file.",
                    "Check TMPDIR and the free space.");
    return entries;
}

Task<> RepoCommit::uploadLargeFiles()
{
    std::vector<LfsObject> objects;
    m_total = m_body->size();
    for (const Entry &entry : m_entries) {
        if (!entry.isInLfs)
            continue;
        objects.push_back({entry.file, entry.digest});
        m_total += m_sentByPart.contains(entry.digest) ? 0 : entry.file.size;
        m_sentByPart.insert(entry.digest, 0);
        emit logged(compose("Uploading %1, %2", entry.file.path, byteSize(entry.file.size)));
    }
    return uploadToLfs(&m_hub, m_request.repo, m_request.opensPullRequest, objects,
                       std::bind_front(&RepoCommit::advance, this));
}

Task<RepoCommit::Receipt> RepoCommit::sendBody()
{
    constexpr int maxAttempts = 4;
    const HubCall sending{.purpose = "take the commit",
                          .method = "POST",
                          .url = route("commit"),
                          .effect = HubCall::Effect::Once,
                          .file = {m_body->fileName(), 0, m_body->size()},
                          .mediaType = "application/x-ndjson",
                          .sent = std::bind_front(&RepoCommit::advance, this, QString())};
    for (int attempt = 1;; ++attempt) {
        ES_AWAIT(const Result<Json> reply, m_hub.ask(sending));
        if (reply)
            co_return Receipt{textOf(member(*reply, "commitOid")), textOf(member(*reply, "pullRequestUrl"))};
        Error error = reply.error();
        const bool hasMoved = error.code == ErrorCode::Mismatch;
        m_mayHaveArrived = m_mayHaveArrived || leavesOutcomeOpen(error);
        if (hasMoved)
            error.hint = m_request.repo.kind == Repo::Kind::Space
                             ? "The Space has changed since the plan was made. Ship again."
                             : "The dataset has changed meanwhile. Push again.";
        // The commit that moved the branch may be an earlier attempt of ours.
        if (!m_mayHaveArrived)
            co_return Failure(error);
        emit logged(error.message + " Looking whether it arrived.");
        ES_TRY_VALUE(const std::optional<Receipt> found,
                     m_request.opensPullRequest ? lookForPullRequest() : lookForCommit());
        if (found)
            co_return *found;
        m_mayHaveArrived = !hasMoved;
        if (!leavesOutcomeOpen(error) || attempt == maxAttempts || m_hub.stopToken().stop_requested())
            co_return Failure(error);
        ES_TRY(sleepFor(std::chrono::seconds(1)));
    }
}

Task<std::optional<RepoCommit::Receipt>> RepoCommit::lookForCommit()
{
    HubCall looking{.purpose = "say whether the commit arrived",
                    .method = "GET",
                    .url = m_hub.api(m_request.repo),
                    .survivesCancel = true};
    ES_TRY_VALUE(const Json info, m_hub.ask(looking));
    const QString head = RepoInfo::fromJson(info).sha;
    if (head == m_request.parent)
        co_return std::nullopt;
    looking.url = m_hub.treeUrl(m_request.repo, head);
    ES_TRY_VALUE(const Json tree, m_hub.list(looking, HubClient::all));
    co_return isContainedIn(HubClient::filesIn(tree)) ? std::optional(Receipt{head}) : std::nullopt;
}

Task<std::optional<RepoCommit::Receipt>> RepoCommit::lookForPullRequest()
{
    const HubCall looking{.purpose = "say whether the pull request was opened",
                          .method = "GET",
                          .url = m_hub.api(m_request.repo, "/discussions?p=0&type=pull_request&status=open"),
                          .survivesCancel = true};
    ES_TRY_VALUE(const Json reply, m_hub.ask(looking));
    for (const Json &discussion : member(reply, "discussions")) {
        if (textOf(member(discussion, "title")) == m_request.summary)
            co_return Receipt{{},
                              compose("%1/discussions/%2", m_hub.access().pageOf(m_request.repo).toString(),
                                      plainText(member(discussion, "num")))};
    }
    co_return std::nullopt;
}

bool RepoCommit::isContainedIn(const RemoteFiles &files) const
{
    return std::ranges::all_of(
               m_entries,
               [&](const Entry &entry) { return files.value(entry.file.path).digest == entry.digest; })
           && std::ranges::none_of(m_request.removed,
                                   [&](const QString &path) { return files.contains(path); });
}

void RepoCommit::advance(const QString &part, qint64 bytes)
{
    m_sent += bytes - std::exchange(m_sentByPart[part], bytes);
    emit progressed(m_sent, m_total);
}

} // namespace es
