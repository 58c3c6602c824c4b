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
    /// Without their values.
    Variables secrets = {};
};

/// It has only the files that the Hub gives a new one.
bool isEmptySpace(const RemoteFiles &files);

/// What shipping will change in one Space.
struct SpacePlan
{
    /// By the Space's record.
    enum class Shipper { Unknown, ThisProject, AnotherProject };

    /// Reads the files that may be unchanged, so it may take long.
    static Result<SpacePlan> make(const ShipPlan &plan, const QString &id, SpaceState state,
                                  const std::stop_token &stop = {});

    /// "The Space a/b exists and is private."
    QString summary() const;
    /// The sentence about the files in `foreign`. Empty if there are none.
    QString overwriting() const;
    /// What else it would do that is hard to undo and may not be meant, as sentences.
    QString risks() const;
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
    Shipper shipper = Shipper::Unknown;
    /// Changed or removed files that are not this project's, and so need the user's consent.
    QStringList foreign;
    /// The Space's own, for a project that has none.
    std::optional<OutgoingFile> readme;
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

/// Asks the Hub about each Space of the plan, and changes nothing.
Task<std::vector<SpacePlan>> planSpaces(HubClient *hub, std::shared_ptr<const ShipPlan> plan);

} // namespace es
