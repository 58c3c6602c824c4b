#include "repocommit.h"

#include "lfs.h"

#include "core/base/background.h"
#include "core/base/steps.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QRandomGenerator>
#include <QTimer>

namespace es {
namespace {

QByteArray commitLine(const char *key, const Json &value)
{
    return QByteArray::fromStdString(dumpJson({{"key", key}, {"value", value}})) + '\n';
}

QByteArray sampleOf(const OutgoingFile &file)
{
    constexpr qint64 sampleBytes = 512;
    QFile source(file.source);
    return file.source.isEmpty() || !source.open(QIODevice::ReadOnly) ? file.content.left(sampleBytes)
                                                                      : source.read(sampleBytes);
}

} // namespace

RepoCommit::RepoCommit(HubClient &hub, Request request, QObject *parent)
    : QObject(parent), m_hub(hub), m_request(std::move(request))
{
    connect(&hub, &HubHttp::cancelled, this, [this] { m_stop.request_stop(); });
    // A pull request is found again by its title.
    if (m_request.opensPullRequest)
        m_request.summary += compose(" (%1)", QString::number(QRandomGenerator::system()->generate(), 16));
}

void RepoCommit::start(Callback<Receipt> done)
{
    constexpr int attempts = 4;
    runSteps({std::bind_front(&RepoCommit::askModes, this, 0), std::bind_front(&RepoCommit::prepare, this),
              std::bind_front(&RepoCommit::uploadLargeFiles, this)},
             onSuccess(done, [this, done] {
                 if (m_entries.empty() && m_request.removed.isEmpty())
                     done(Receipt());
                 else
                     send(attempts, done);
             }));
}

QUrl RepoCommit::route(const QString &name) const
{
    return m_hub.api(m_request.repo,
                     compose("/%1/main%2", name, m_request.opensPullRequest ? "?create_pr=1" : ""));
}

void RepoCommit::askModes(std::size_t first, const Callback<> &done)
{
    const std::size_t end = std::min(first + filesInARequest, m_request.files.size());
    if (first == end)
        return done({});
    // The caller has chosen the files. An ignore file that is on the Hub must not take any away.
    Json request{{"files", Json::array()}, {"gitIgnore", "\n"}};
    for (std::size_t index = first; index < end; ++index) {
        const OutgoingFile &file = m_request.files[index];
        request["files"].push_back({{"path", file.path.toStdString()},
                                    {"sample", sampleOf(file).toBase64().toStdString()},
                                    {"size", file.size}});
    }
    m_hub.ask({"prepare for the files", "POST", route("preupload"), jsonBody(request)},
              onSuccess(done, [this, first, end, done](const Json &reply) {
                  QHash<QString, Json> answers;
                  for (const Json &answer : member(reply, "files"))
                      answers.insert(textOf(member(answer, "path")), answer);
                  for (std::size_t index = first; index < end; ++index) {
                      const OutgoingFile &file = m_request.files[index];
                      const Json &answer = answers[file.path];
                      if (member(answer, "shouldIgnore") == true)
                          emit logged(compose("The Hub's rules for this %1 leave out %2.",
                                              m_request.repo.noun(), file.path));
                      else
                          m_entries.push_back({file, file.size > 0 && member(answer, "uploadMode") == "lfs"});
                  }
                  askModes(end, done);
              }));
}

void RepoCommit::prepare(const Callback<> &done)
{
    m_body = std::make_shared<QTemporaryFile>(scratchFolder() + "/envstudio-commit-XXXXXX");
    if (!m_body->open())
        return done(
            fail(ErrorCode::Io, "No temporary file can be made: " + m_body->errorString(), "Check TMPDIR."));
    compute(
        this, true,
        [body = m_body, path = m_body->fileName(), request = m_request, entries = m_entries,
         stop = m_stop.get_token()] { return writeBody(path, request, entries, stop); },
        storeIn(m_entries, done));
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
        const Result<QString> digest = entry.file.digest(entry.isInLfs, request.parent, stop);
        if (!digest)
            return Failure(digest.error());
        entry.digest = *digest;
        const std::string name = entry.file.path.toStdString();
        if (entry.isInLfs) {
            write(commitLine("lfsFile", {{"path", name},
                                         {"algo", "sha256"},
                                         {"oid", digest->toStdString()},
                                         {"size", entry.file.size}}));
            continue;
        }
        // The content is streamed in between the last two quotes.
        const QByteArray line = commitLine("file", {{"path", name}, {"encoding", "base64"}, {"content", ""}});
        const qsizetype gap = line.lastIndexOf('"');
        write(line.left(gap));
        if (Result<> read =
                entry.file.read([&](const QByteArray &piece) { return write(piece.toBase64()); }, stop);
            !read)
            return Failure(read.error());
        write(line.mid(gap));
    }
    if (!isWhole || !body.flush())
        return fail(ErrorCode::Io, "The commit cannot be written to a temporary file.",
                    "Check TMPDIR and the free space.");
    return entries;
}

void RepoCommit::uploadLargeFiles(const Callback<> &done)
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
    uploadToLfs(m_hub, m_request.repo, m_request.opensPullRequest, objects,
                std::bind_front(&RepoCommit::advance, this), done);
}

void RepoCommit::send(int attemptsLeft, const Callback<Receipt> &done)
{
    const HubCall sending{.purpose = "take the commit",
                          .method = "POST",
                          .url = route("commit"),
                          .body = {.file = m_body->fileName(), .size = m_body->size()},
                          .effect = HubCall::Effect::Once,
                          .mediaType = "application/x-ndjson",
                          .sent = std::bind_front(&RepoCommit::advance, this, QString())};
    m_hub.ask(sending, [this, attemptsLeft, done](const Result<Json> &reply) {
        if (reply)
            return done(
                Receipt{textOf(member(*reply, "commitOid")), textOf(member(*reply, "pullRequestUrl"))});
        Error error = reply.error();
        const bool hasMoved = error.code == ErrorCode::Mismatch;
        m_mayHaveArrived = m_mayHaveArrived || leavesOutcomeOpen(error);
        if (hasMoved)
            error.hint = m_request.repo.kind == Repo::Kind::Space
                             ? "The Space has changed since the plan was made. Ship again."
                             : "The dataset has changed meanwhile. Push again.";
        // The commit that moved the branch may be an earlier attempt of ours.
        if (!m_mayHaveArrived)
            return done(Failure(error));
        emit logged(error.message + " Looking whether it arrived.");
        const Callback<std::optional<Receipt>> looked =
            onSuccess(done, [=, this](const std::optional<Receipt> &found) {
                if (found)
                    return done(*found);
                m_mayHaveArrived = !hasMoved;
                if (!leavesOutcomeOpen(error) || attemptsLeft == 1 || m_hub.isCancelled())
                    return done(Failure(error));
                QTimer::singleShot(std::chrono::seconds(1), this,
                                   [=, this] { send(attemptsLeft - 1, done); });
            });
        if (m_request.opensPullRequest)
            lookForPullRequest(looked);
        else
            lookForCommit(looked);
    });
}

void RepoCommit::lookForCommit(const Callback<std::optional<Receipt>> &done)
{
    HubCall looking{.purpose = "say whether the commit arrived",
                    .method = "GET",
                    .url = m_hub.api(m_request.repo),
                    .survivesCancel = true};
    m_hub.ask(looking, onSuccess(done, [this, looking, done](const Json &info) {
                  const QString head = RepoInfo::fromJson(info).sha;
                  if (head == m_request.parent)
                      return done(std::nullopt);
                  HubCall listing = looking;
                  listing.url = m_hub.treeUrl(m_request.repo, head);
                  m_hub.list(listing, HubClient::all, onSuccess(done, [this, head, done](const Json &tree) {
                                 done(isContainedIn(HubClient::filesIn(tree)) ? std::optional(Receipt{head})
                                                                              : std::nullopt);
                             }));
              }));
}

void RepoCommit::lookForPullRequest(const Callback<std::optional<Receipt>> &done)
{
    const HubCall looking{.purpose = "say whether the pull request was opened",
                          .method = "GET",
                          .url = m_hub.api(m_request.repo, "/discussions?p=0&type=pull_request&status=open"),
                          .survivesCancel = true};
    m_hub.ask(looking, onSuccess(done, [this, done](const Json &reply) {
                  for (const Json &discussion : member(reply, "discussions")) {
                      if (textOf(member(discussion, "title")) == m_request.summary) {
                          return done(Receipt{{},
                                              compose("%1/discussions/%2",
                                                      m_hub.access().pageOf(m_request.repo).toString(),
                                                      plainText(member(discussion, "num")))});
                      }
                  }
                  done(std::nullopt);
              }));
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
