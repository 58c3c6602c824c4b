#include "savedepisodes.h"

#include "core/base/files.h"
#include "core/episode/csvexport.h"
#include "core/episode/pythonexport.h"

namespace es {

SavedEpisodes::SavedEpisodes(Opener &opener, const QString &folder) : m_opener(opener), m_library(folder)
{
    connect(&m_library, &EpisodeLibrary::moved, this, [this](const QString &from, const QString &to) {
        const PlayModel &play = m_opener.openTarget().play();
        for (const SharedEpisode &episode : {play.episode(), play.timeline().episode()}) {
            if (episode->path() == from)
                episode->setPath(to);
        }
        emit pathChanged();
    });
}

void SavedEpisodes::exportEpisode(const SharedEpisode &episode, Export format, const QString &path,
                                  QObject *context, Callback<> done) const
{
    const OpenTarget &open = m_opener.openTarget();
    const bool isServed =
        m_opener.targetFor(*episode) == open.play().identity().target && !open.url().isEmpty();
    const auto write = [episode, format, path,
                        server = isServed ? open.url() : QUrl(usualServer)]() -> Result<> {
        if (format == Export::Csv)
            return writeFileInPieces(path, [&](const ByteSink &sink) { writeCsv(*episode, sink); });
        return pythonScript(*episode, server).and_then([&](const QString &script) {
            return writeFile(path, script.toUtf8());
        });
    };
    compute(context, true, write, std::move(done));
}

Secrets &SavedEpisodes::secretsFor(const Episode &episode) const
{
    return *m_opener.openTarget().user().connections.secretsOf(m_opener.targetFor(episode));
}

} // namespace es
