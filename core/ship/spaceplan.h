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
    QByteArray readme = {};
    Variables variables = {};
    /// The Space's secrets, without their values.
    Variables secrets = {};
};

/// Whether the Space has only the files that the Hub gives a new Space.
bool isEmptySpace(const RemoteFiles &files);

/// What shipping will change in one Space.
struct SpacePlan
{
    /// Which project last shipped to the Space, according to its record.
    enum class Shipper { Unknown, ThisProject, AnotherProject };

    /// Reads the files that may be unchanged, so it may take long.
    static Result<SpacePlan> make(const ShipPlan &plan, const QString &id, SpaceState state,
                                  const std::stop_token &stop = {});

    /// "The Space a/b exists and is private."
    QString summary() const;
    /// The sentence about the files in `foreign`. Empty if there are none.
    QString overwriting() const;
    /// Describes the plan's other effects that are hard to undo and may be unintended.
    QString risks() const;
    bool changesFiles() const { return !added.isEmpty() || !changed.isEmpty() || !removed.isEmpty(); }

    QString id;
    SpaceState state;
    QStringList added;
    QStringList changed;
    QStringList removed;
    QStringList unchanged;
    /// Files that others put in the Space, which stay.
    QStringList kept;
    /// How many of the removed files were not shipped by us.
    qsizetype pruned = 0;
    Shipper shipper = Shipper::Unknown;
    /// Changed or removed files that are not this project's, and so need the user's consent.
    QStringList foreign;
    /// Based on the Space's own README, for a project that has none.
    std::optional<OutgoingFile> readme;
    /// The new record. Empty if the record in the Space is up to date.
    std::optional<OutgoingFile> record;

    /// The settings that have to be changed.
    SpaceSettings changes;
    /// Variables that are removed because a secret has the same name.
    QStringList droppedVariables;
    /// The settings after the update, with only the secrets that were given.
    SpaceSettings resulting;
    QStringList notes;
};

/// Asks the Hub about each Space of the plan, and changes nothing.
Task<std::vector<SpacePlan>> planSpaces(HubClient *hub, std::shared_ptr<const ShipPlan> plan);

} // namespace es
