#include "dataset.h"

#include "repocommit.h"

#include "core/base/background.h"
#include "core/base/steps.h"
#include "core/base/text.h"

#include <QFileInfo>

namespace es {
namespace {

Result<> checkDatasetFiles(const std::vector<OutgoingFile> &files)
{
    if (files.empty())
        return fail(ErrorCode::Usage, "There are no files to push.");
    QSet<QString> paths;
    for (const OutgoingFile &file : files) {
        if (Result<> fit = checkRepositoryPath(file.path); !fit)
            return fit;
        if (paths.contains(file.path))
            return fail(ErrorCode::Usage, compose("Two files would be named %1.", file.path));
        paths.insert(file.path);
        if (const QFileInfo source(file.source);
            !file.source.isEmpty() && !(source.isFile() && source.isReadable()))
            return fail(ErrorCode::Io, "This is not a file that can be read.", {}, file.source);
    }
    return {};
}

Result<std::vector<OutgoingFile>> filesToSend(const DatasetPush &push, const RemoteFiles &remote,
                                              const std::stop_token &stop)
{
    std::vector<OutgoingFile> files = push.files;
    if (const auto stale = std::ranges::find_if(files, &OutgoingFile::isStale); stale != files.end())
        return fail(ErrorCode::Failed, "The file has changed since the push began.",
                    "Push again when nothing writes to it.", stale->source);
    const auto growing = std::ranges::find(files, push.growingFile, &OutgoingFile::path);
    const bool continues = growing != files.end() && remote.value(growing->path).size > 0
                           && growing->startsWith(remote[growing->path], stop);
    const bool takesCard = std::ranges::all_of(remote.keys(), [&](const QString &path) {
        return path == ".gitattributes"
               || (path != push.ownCard
                   && std::ranges::find(files, path, &OutgoingFile::path) != files.end());
    });
    std::erase_if(files, [&](const OutgoingFile &file) {
        return file.path == push.ownCard ? !takesCard
                                         : remote.contains(file.path) && file.equals(remote[file.path], stop);
    });
    if (stop.stop_requested())
        return fail(ErrorCode::Cancelled, "Cancelled.");
    QStringList replaced;
    for (const OutgoingFile &file : files) {
        const bool isOwn = continues
                           && (file.path == push.growingFile || push.pushedBefore.isEmpty()
                               || remote[file.path].isAmong(push.pushedBefore[file.path]));
        if (remote[file.path].size != 0 && !isOwn)
            replaced.append(
                compose("%1 (%2 by %3)", file.path, byteSize(remote[file.path].size), byteSize(file.size)));
    }
    if (replaced.isEmpty() || push.overwrites)
        return files;
    return fail(ErrorCode::WouldOverwrite,
                compose(continues ? "The dataset %1 was edited on the Hub, and the push would replace %2."
                                  : "The dataset %1 holds other data, and the push would replace %2.",
                        push.id, replaced.join(" and ")),
                "Nothing was uploaded, and your files are in their folder. Choose another name, or give "
                "--overwrite.");
}

/// A child of the client, so that it ends with that.
class DatasetUpload : public QObject
{
public:
    DatasetUpload(HubClient &hub, DatasetPush push) : QObject(&hub), m_hub(hub), m_push(std::move(push))
    {
        connect(&hub, &HubHttp::cancelled, this, [this] { m_stop.request_stop(); });
    }
    ~DatasetUpload() override { m_stop.request_stop(); }

    void start(const Callback<PushedDataset> &done)
    {
        std::vector<AsyncStep> steps;
        for (const auto step :
             {&DatasetUpload::identify, &DatasetUpload::checkCard, &DatasetUpload::findOrCreate,
              &DatasetUpload::compare, &DatasetUpload::commit, &DatasetUpload::publish})
            steps.emplace_back(std::bind_front(step, this));
        runSteps(std::move(steps), [this, done](const Result<> &outcome) {
            deleteLater();
            if (!m_hub.signalsBlocked())
                done(outcome ? Result<PushedDataset>({m_info, m_hub.access().pageOf(repo())})
                             : Failure(explained(outcome.error())));
        });
    }

private:
    Repo repo() const { return Repo::dataset(m_push.id); }

    void identify(const Callback<> &done)
    {
        m_hub.whoAmI(onSuccess(done, [this, done](const HubUser &user) {
            if (user.mayOnlyRead)
                return done(m_hub.access().readOnlyFailure());
            m_owners = user.owners();
            if (!m_push.id.contains('/'))
                m_push.id.prepend(user.name + '/');
            done({});
        }));
    }

    /// Now, since the commit would refuse it only when an empty dataset has been made.
    void checkCard(const Callback<> &done)
    {
        const auto card = std::ranges::find(m_push.files, "README.md", &OutgoingFile::path);
        if (card == m_push.files.end())
            return done({});
        QByteArray start;
        const Result<> read = card->read([&](const QByteArray &piece) {
            start = piece;
            return false;
        });
        if (!read)
            return done(read);
        m_hub.validateReadme(Repo::Kind::Dataset, start,
                             onSuccess(done, [this, done](const QStringList &warnings) {
                                 for (const QString &warning : warnings)
                                     emit m_hub.noted("README.md: " + warning);
                                 done({});
                             }));
    }

    void findOrCreate(const Callback<> &done)
    {
        m_hub.repoInfo(repo(), [this, done](const Result<RepoInfo> &found) {
            if (found || found.error().code != ErrorCode::NotFound)
                return done(adopt(found));
            m_hub.createDataset(
                m_push.id, m_push.isPrivate.value_or(true), onSuccess(done, [this, done](bool isNew) {
                    m_isNew = isNew;
                    // Somebody may have been quicker, so its visibility is read and not assumed.
                    m_hub.repoInfo(repo(), [this, done](const Result<RepoInfo> &made) { done(adopt(made)); });
                }));
        });
    }

    Result<> adopt(const Result<RepoInfo> &info)
    {
        if (!info)
            return Failure(info.error());
        // The Hub's spelling, which may differ in case or follow a move.
        m_push.id = parseRepoId(Repo::Kind::Dataset, info->id, true).value_or(m_push.id);
        m_info = *info;
        if (m_push.isPrivate == true && !info->isPrivate)
            return fail(ErrorCode::Failed,
                        compose("The dataset %1 is public, so nothing was uploaded.", m_push.id),
                        compose("Make it private at %1/settings, or choose another name.",
                                m_hub.access().pageOf(repo()).toString()));
        return {};
    }

    void compare(const Callback<> &done)
    {
        m_hub.files(repo(), m_info.sha, onSuccess(done, [this, done](const RemoteFiles &remote) {
                        compute(this, true, std::bind_front(filesToSend, m_push, remote, m_stop.get_token()),
                                storeIn(m_push.files, done));
                    }));
    }

    void commit(const Callback<> &done)
    {
        const QString summary = m_push.summary.simplified();
        m_commit = new RepoCommit(
            m_hub,
            {repo(), m_info.sha, summary.isEmpty() ? "Upload with EnvStudio" : summary, m_push.files, {}},
            this);
        connect(m_commit, &RepoCommit::logged, &m_hub, &HubHttp::noted);
        m_commit->start(onSuccess(done, [this, done](const RepoCommit::Receipt &receipt) {
            emit m_hub.noted(receipt.sha.isEmpty()
                                 ? compose("%1 has these files already.", m_push.id)
                                 : compose("%1: committed %2", m_push.id, receipt.sha.left(7)));
            done({});
        }));
    }

    /// Last, so that a push which is refused publishes nothing.
    void publish(const Callback<> &done)
    {
        if (m_push.isPrivate != false || !m_info.isPrivate)
            return done({});
        m_info.isPrivate = false;
        m_hub.setPrivate(repo(), false, done);
    }

    Error explained(Error error) const
    {
        const QString owner = m_push.id.section('/', 0, 0);
        // Only once the Hub has refused: a fine-grained token may write to an organisation that it does not
        // list.
        if (error.code == ErrorCode::PermissionDenied && !m_owners.isEmpty()
            && !m_owners.contains(owner, Qt::CaseInsensitive))
            error.hint =
                compose("%1 is not you or one of your organisations. Name one of these as the owner: %2.",
                        owner, m_owners.join(", "));
        if (m_commit && m_commit->mayHaveArrived())
            error.message += compose(
                " The commit was sent and not confirmed, so %1 has all of the new files or none.", m_push.id);
        else if (m_isNew)
            error.message += compose(" The dataset %1 was created, and has none of the files.", m_push.id);
        return error;
    }

    HubClient &m_hub;
    DatasetPush m_push;
    QStringList m_owners;
    RepoInfo m_info;
    RepoCommit *m_commit = nullptr;
    std::stop_source m_stop;
    bool m_isNew = false;
};

} // namespace

Result<QString> parseDatasetId(const QString &text)
{
    return parseRepoId(Repo::Kind::Dataset, text, false);
}

void pushDataset(HubClient &hub, DatasetPush push, Callback<PushedDataset> done)
{
    const Result<QString> id =
        checkDatasetFiles(push.files).and_then([&] { return parseDatasetId(push.id); });
    if (!id)
        return done(Failure(id.error()));
    push.id = *id;
    (new DatasetUpload(hub, std::move(push)))->start(done);
}

} // namespace es
