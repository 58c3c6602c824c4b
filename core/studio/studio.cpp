#include "studio.h"

#include "play/browserchoice.h"

#include <QFileInfo>

namespace es {

Studio::Studio(Settings &settings, BuiltIns builtIns, std::optional<quint16> port,
               const QString &episodeFolder)
    : user{settings, std::move(builtIns), QFileInfo(episodeFolder).path()},
      play(settings, timeline, episodeFolder),
      openTarget(user, play, port),
      episodes(opener, episodeFolder),
      watch(timeline, episodeFolder),
      agent(openTarget, episodeFolder),
      policy(openTarget, episodeFolder)
{
    const auto watchServer = [this] {
        watch.setServer(openTarget.server(), play.identity(), play.secrets());
    };
    QObject::connect(&play, &PlayModel::described, &watch, watchServer);
    QObject::connect(&openTarget, &OpenTarget::urlChanged, &watch, [this, watchServer] {
        if (play.status() == PlayModel::Status::Live)
            watchServer();
    });
    QObject::connect(&openTarget, &OpenTarget::projectChanged, &timeline, [this] {
        const std::optional<Project> &project = openTarget.project();
        timeline.preferences().setProjectLooks(openTarget.targetText(), project ? project->looks : Json());
    });
    QObject::connect(&ship, &ShipModel::jobReplaced, &check, &CheckModel::expectReport);
    QObject::connect(&ship, &ShipModel::checked, &check, &CheckModel::adopt);
    applyChosenBrowser(settings);
}

} // namespace es
