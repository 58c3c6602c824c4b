#pragma once

#include "shiprequest.h"

#include "core/contents/leaks.h"
#include "core/contents/selection.h"
#include "core/contents/spacecard.h"
#include "core/project/dockerfile.h"
#include "core/server/environment.h"

namespace es {

/// What shipping will build or send, worked out on this machine before any of it is done.
struct ShipPlan
{
    /// Reads the project and checks every choice. Changes nothing. It reads every text file, so it may take
    /// long.
    static Result<ShipPlan> make(ShipRequest request, const std::stop_token &stop = {});

    /// Fails while a file that is not allowed holds a token, or cannot be searched for one.
    Result<> checkLeaks() const { return refuseLeaks(leaks); }

    /// Writes the files, which need nothing else to build, into a new or empty folder, and gives them as they
    /// are there. `only` may name those that are wanted.
    Result<std::vector<OutgoingFile>> stage(const QString &folder,
                                            const std::optional<QSet<QString>> &only = {},
                                            const std::stop_token &stop = {}) const;
    /// The name that the image has until it has passed its replay.
    QString candidateImage() const;
    /// Builds the candidate. `settings` are those that the Space will have.
    Command buildCommand(const QString &stagedFolder, const SpaceSettings &settings = {}) const;
    /// Changes when a file of the project does.
    QByteArray fingerprint() const;
    /// The values that must stay out of logs, by name.
    Variables secrets() const;
    QByteArray contentOf(const QString &path) const;
    bool isForSpace() const { return request.destination == Destination::Space; }

    ShipRequest request;
    Project project;
    /// Only for a project without code, which runs in this process.
    SharedEnvironment environment;
    QString image;
    /// Only for a registry.
    QString remoteImage;
    /// Where the image's server listens.
    int port = 0;
    std::vector<OutgoingFile> files;
    std::vector<LeftOut> leftOut;
    std::vector<Leak> leaks;
    /// For a Space: gives a README's text with the front matter that the app needs.
    std::function<Result<QString>(const SpaceCard &)> completeCard;
    /// What the user should know, though it stops nothing.
    QStringList notes;
};

} // namespace es
