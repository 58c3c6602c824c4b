#include "dataset.h"

#include "repocommit.h"

#include "core/base/text.h"
#include "core/base/waiting.h"

#include <QFileInfo>

namespace es {
namespace {

Result<> checkDatasetFiles(const std::vector<OutgoingFile> &files)
{
    if (files.empty())
        return fail(ErrorCode::Usage, "There are no files to push.");
    QSet<QString> paths;
    for (const OutgoingFile &file : files) {
        ES_RETURN_IF_FAILED(checkRepositoryPath(file.path));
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
        return cancelled();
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

class DatasetUpload
{
public:
    DatasetUpload(HubClient &hub, DatasetPush push) : m_hub(hub), m_push(std::move(push)) {}

    Task<PushedDataset> run()
    {
        ES_TRY_VALUE(const HubUser user, m_hub.whoAmI());
        if (user.mayOnlyRead)
            co_return m_hub.access().readOnlyFailure();
        m_owners = user.owners();
        if (!m_push.id.contains('/'))
            m_push.id.prepend(user.name + '/');
        ES_TRY(checkCard());
        ES_TRY_VALUE(RepoInfo info, findOrCreate());
        // The Hub's spelling, which may differ in case or follow a move.
        m_push.id = parseRepoId(Repo::Kind::Dataset, info.id, true).value_or(m_push.id);
        if (m_push.isPrivate == true && !info.isPrivate)
            co_return fail(ErrorCode::Failed,
                           compose("The dataset %1 is public, so nothing was uploaded.", m_push.id),
                           compose("Make it private at %1/settings, or choose another name.",
                                   m_hub.access().pageOf(repo()).toString()));
        ES_TRY(commit(info.sha));
        // Last, so that a push which is refused publishes nothing.
        if (m_push.isPrivate == false && std::exchange(info.isPrivate, false))
            ES_TRY(m_hub.setPrivate(repo(), false));
        co_return PushedDataset{info, m_hub.access().pageOf(repo())};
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

private:
    Repo repo() const { return Repo::dataset(m_push.id); }

    /// Runs before the dataset is created, so that a card which the Hub rejects leaves no empty dataset.
    Task<> checkCard()
    {
        const auto card = std::ranges::find(m_push.files, "README.md", &OutgoingFile::path);
        if (card == m_push.files.end())
            co_return {};
        QByteArray start;
        ES_TRY(card->read([&](const QByteArray &piece) {
            start = piece;
            return false;
        }));
        ES_TRY_VALUE(const QStringList warnings, m_hub.validateReadme(Repo::Kind::Dataset, start));
        for (const QString &warning : warnings)
            emit m_hub.noted("README.md: " + warning);
        co_return {};
    }

    Task<RepoInfo> findOrCreate()
    {
        ES_AWAIT(const Result<RepoInfo> found, m_hub.repoInfo(repo()));
        if (found || found.error().code != ErrorCode::NotFound)
            co_return found;
        ES_TRY_VALUE(m_isNew, m_hub.createDataset(m_push.id, m_push.isPrivate.value_or(true)));
        // Somebody may have been quicker, so its visibility is read and not assumed.
        ES_RETURN(m_hub.repoInfo(repo()));
    }

    Task<> commit(QString parent)
    {
        ES_TRY_VALUE(const RemoteFiles remote, m_hub.files(repo(), parent));
        ES_TRY_VALUE(m_push.files,
                     inBackground(std::bind_front(filesToSend, m_push, remote, m_hub.stopToken())));
        const QString summary = m_push.summary.simplified();
        m_commit.emplace(
            m_hub,
            RepoCommit::Request{
                repo(), parent, summary.isEmpty() ? "Upload with EnvStudio" : summary, m_push.files, {}});
        QObject::connect(&*m_commit, &RepoCommit::logged, &m_hub, &HubHttp::noted);
        ES_TRY_VALUE(const RepoCommit::Receipt receipt, m_commit->send());
        emit m_hub.noted(receipt.sha.isEmpty() ? compose("%1 has these files already.", m_push.id)
                                               : compose("%1: committed %2", m_push.id, receipt.sha.left(7)));
        co_return {};
    }

    HubClient &m_hub;
    DatasetPush m_push;
    QStringList m_owners;
    std::optional<RepoCommit> m_commit;
    bool m_isNew = false;
};

} // namespace

Result<QString> parseDatasetId(const QString &text)
{
    return parseRepoId(Repo::Kind::Dataset, text, false);
}

Task<PushedDataset> pushDataset(HubClient *hub, DatasetPush push)
{
    ES_TRY(checkDatasetFiles(push.files));
    ES_TRY_VALUE(push.id, parseDatasetId(push.id));
    DatasetUpload upload(*hub, std::move(push));
    ES_AWAIT(const Result<PushedDataset> pushed, upload.run());
    co_return pushed ? pushed : Failure(upload.explained(pushed.error()));
}

} // namespace es
