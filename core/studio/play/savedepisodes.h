#pragma once

#include "core/episode/library.h"
#include "core/studio/target/opener.h"

namespace es {

/// The episodes that were saved while playing, and exports of any episode.
class SavedEpisodes : public QObject
{
    Q_OBJECT

public:
    enum class Export { Csv, Python };

    SavedEpisodes(Opener &opener, const QString &folder);

    /// Exports in the background. A script connects to the open target if the episode is of that environment.
    void exportEpisode(const SharedEpisode &episode, Export format, const QString &path, QObject *context,
                       Callback<> done) const;
    /// The secrets known since the studio started for the target on which the episode would be replayed.
    Secrets &secretsFor(const Episode &episode) const;

    EpisodeLibrary &library() { return m_library; }
    Opener &opener() const { return m_opener; }

signals:
    /// The file path of the live or the shown episode has changed.
    void pathChanged();

private:
    Opener &m_opener;
    EpisodeLibrary m_library;
};

} // namespace es
