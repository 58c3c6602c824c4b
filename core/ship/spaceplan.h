#pragma once

#include "shipplan.h"

#include "core/hub/hubclient.h"

namespace es {

inline constexpr int recordFormatVersion = 1;

/// What a Space holds now.
struct SpaceState
{
    /// Nothing if there is no such Space.
    std::optional<SpaceInfo> info = {};
    RemoteFiles files = {};
    /// The text of the record of the files that were shipped last.
    QByteArray record = {};
    Variables variables = {};
    /// Without their values.
    Variables secrets = {};
};

/// What shipping will change in one Space.
struct SpacePlan
{
    /// Reads the files that may be unchanged, so it may take long.
    static Result<SpacePlan> make(const ShipPlan &plan, const QString &id, SpaceState state,
                                  const std::stop_token &stop = {});

    /// "The Space a/b exists and is private."
    QString summary() const;
    /// What it would do that is hard to undo and may not be meant, as sentences. `isFamiliar` says that the
    /// project has gone to this Space before.
    QString risks(bool isFamiliar) const;
    bool changesFiles() const { return !added.isEmpty() || !changed.isEmpty() || !removed.isEmpty(); }

    QString id;
    SpaceState state;
    QStringList added;
    QStringList changed;
    QStringList removed;
    QStringList unchanged;
    /// Others' files, which stay.
    QStringList kept;
    /// How many of the removed ones were not shipped by us.
    qsizetype pruned = 0;
    /// Nothing if the one in the Space is right.
    std::optional<OutgoingFile> record;

    /// Those that are to be set.
    SpaceSettings changes;
    /// Variables that make way for a secret of their name.
    QStringList droppedVariables;
    /// As it will be, with only the secrets that were given.
    SpaceSettings resulting;
    QStringList notes;
};

/// Asks the Hub about each Space of the plan, and changes nothing. Heavy work is done for `hub` in the
/// background.
void planSpaces(HubClient &hub, const std::shared_ptr<const ShipPlan> &plan, const std::stop_token &stop,
                Callback<std::vector<SpacePlan>> done);

} // namespace es
