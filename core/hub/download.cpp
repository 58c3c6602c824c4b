#include "download.h"

#include "outgoingfile.h"

#include "core/base/background.h"
#include "core/base/files.h"
#include "core/base/steps.h"
#include "core/base/text.h"

#include <QTemporaryDir>

namespace es {
namespace {

struct Download : std::enable_shared_from_this<Download>
{
    void fetchAll(const Callback<> &done)
    {
        constexpr int filesAtOnce = 4;
        QDir().mkpath(QFileInfo(folder).path());
        // Beside the folder, so that it can take its place in one step.
        draft.emplace(QFileInfo(folder).path() + "/.envstudio-download-XXXXXX");
        if (!draft->isValid() || !QDir().mkdir(draft->filePath("files")))
            return done(
                fail(ErrorCode::Io, "Nothing can be written here: " + draft->errorString(), {}, folder));
        std::vector<AsyncStep> steps;
        for (const QString &path : files.keys()) {
            if (Result<> fit = checkRepositoryPath(path); !fit)
                return done(fit);
            if (path != recordPath && path.section('/', 0, 0) != runtimeFolder)
                steps.emplace_back(std::bind_front(&Download::fetch, shared_from_this(), path));
        }
        total = std::ssize(steps);
        runSteps(std::move(steps), done, filesAtOnce);
    }

    void fetch(const QString &path, const Callback<> &done)
    {
        const auto file = std::make_shared<QFile>(draft->filePath("files/" + path));
        QDir().mkpath(QFileInfo(*file).path());
        if (!file->open(QIODevice::WriteOnly))
            return done(fail(ErrorCode::Io, compose("%1 cannot be written: %2.", path, file->errorString()),
                             {}, folder));
        const auto write = [file](const QByteArray &piece, bool isFirst) {
            if (isFirst && file->resize(0))
                file->seek(0);
            file->write(piece);
        };
        hub->send({.purpose = "give the file " + path,
                   .method = "GET",
                   .url = hub->fileUrl(id, info.sha, path),
                   .received = write},
                  onSuccess(done, [self = shared_from_this(), file, path, done](const HubAnswer &) {
                      file->close();
                      self->verify(OutgoingFile::copied(path, file->fileName()), done);
                  }));
    }

    void verify(const OutgoingFile &file, const Callback<> &done)
    {
        compute(
            hub, file.size > heavyBytes,
            [file, expected = files[file.path]] { return file.equals(expected); },
            [self = shared_from_this(), path = file.path, done](bool isWhole) {
                if (!isWhole)
                    return done(fail(ErrorCode::Io, compose("%1 did not arrive as the Hub lists it.", path),
                                     "Check the free space, and try again."));
                self->progressed(path, ++self->fetched, self->total);
                done({});
            });
    }

    Result<> putInPlace()
    {
        QDir().rmdir(folder);
        if (QDir().rename(draft->filePath("files"), folder))
            return {};
        return fail(ErrorCode::Io, "The folder cannot be created.", "Choose another name or place.", folder);
    }

    HubClient *hub = nullptr;
    QString id;
    QString folder;
    std::function<void(const QString &, qint64, qint64)> progressed;
    SpaceInfo info;
    RemoteFiles files;
    std::optional<QTemporaryDir> draft;
    qint64 fetched = 0;
    qint64 total = 0;
};

} // namespace

void downloadSpace(HubClient &hub, const QString &spaceId, const QString &folder,
                   std::function<void(const QString &, qint64, qint64)> progressed, Callback<> done)
{
    const auto run = std::make_shared<Download>();
    run->hub = &hub;
    run->id = spaceId;
    run->folder = absolutePath(folder);
    run->progressed = std::move(progressed);
    runSteps({[run](const Callback<> &next) { next(requireEmptyFolder(run->folder)); },
              [run](const Callback<> &next) { run->hub->info(run->id, storeIn(run->info, next)); },
              [run](const Callback<> &next) {
                  run->hub->files(Repo::space(run->id), run->info.sha, storeIn(run->files, next));
              },
              [run](const Callback<> &next) { run->fetchAll(next); },
              [run](const Callback<> &next) { next(run->putInPlace()); }},
             [run, done](const Result<> &outcome) {
                 run->draft.reset();
                 done(outcome);
             });
}

} // namespace es
