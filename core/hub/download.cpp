#include "download.h"

#include "outgoingfile.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/waiting.h"

#include <QTemporaryDir>

namespace es {
namespace {

/// `path` is the file's in the Space, and `destination` is where it is written.
Task<> downloadFile(HubClient *hub, QUrl url, QString path, RemoteFile expected, QString destination,
                    std::function<void()> arrived)
{
    QFile file(destination);
    QDir().mkpath(QFileInfo(file).path());
    if (!file.open(QIODevice::WriteOnly))
        co_return fail(ErrorCode::Io, compose("%1 cannot be written: %2.", path, file.errorString()));
    const auto write = [&file](const QByteArray &piece, bool isFirst) {
        if (isFirst && file.resize(0))
            file.seek(0);
        file.write(piece);
    };
    ES_TRY(hub->send({.purpose = "give the file " + path, .method = "GET", .url = url, .received = write}));
    file.close();
    const OutgoingFile written = OutgoingFile::copied(path, destination);
    const auto verify = [written, expected]() -> Result<> {
        if (written.equals(expected))
            return {};
        return fail(ErrorCode::Io, compose("%1 did not arrive as the Hub lists it.", written.path),
                    "Check the free space, and try again.");
    };
    ES_TRY(inBackground(verify, written.size > heavyBytes));
    arrived();
    co_return {};
}

} // namespace

Task<> downloadSpace(HubClient *hub, QString spaceId, QString folder, DownloadProgress progressed)
{
    constexpr int filesAtOnce = 4;
    folder = absolutePath(folder);
    ES_TRY(requireEmptyFolder(folder));
    ES_TRY_VALUE(const SpaceInfo info, hub->info(spaceId));
    ES_TRY_VALUE(const RemoteFiles files, hub->files(Repo::space(spaceId), info.sha));
    QStringList paths;
    for (const QString &path : files.keys()) {
        ES_TRY(checkRepositoryPath(path));
        if (path != recordPath && path.section('/', 0, 0) != runtimeFolder)
            paths.append(path);
    }

    QDir().mkpath(QFileInfo(folder).path());
    // Beside the folder, so that it can take its place in one step.
    const QTemporaryDir draft(QFileInfo(folder).path() + "/.envstudio-download-XXXXXX");
    if (!draft.isValid() || !QDir().mkdir(draft.filePath("files")))
        co_return fail(ErrorCode::Io, "Nothing can be written here: " + draft.errorString(), {}, folder);
    qint64 fetched = 0;
    const auto download = [&](std::size_t index) {
        const QString &path = paths.at(static_cast<qsizetype>(index));
        return downloadFile(hub, hub->fileUrl(spaceId, info.sha, path), path, files[path],
                            draft.filePath("files/" + path),
                            [&] { progressed(path, ++fetched, paths.size()); });
    };
    ES_TRY(forEachConcurrently(paths.size(), filesAtOnce, download));
    QDir().rmdir(folder);
    if (!QDir().rename(draft.filePath("files"), folder))
        co_return fail(ErrorCode::Io, "The folder cannot be created.", "Choose another name or place.",
                       folder);
    co_return {};
}

} // namespace es
