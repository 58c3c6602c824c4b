#pragma once

#include "shiprequest.h"

#include "core/base/childprocess.h"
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

    /// Fails if a file holds a token or cannot be scanned for one, unless the user has allowed that file.
    Result<> checkLeaks() const { return refuseLeaks(leaks); }

    /// Writes a self-contained build context into a new or empty folder, and returns the files as written.
    /// `only` limits which files are written.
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
    /// Set only for a project without code, which runs in this process.
    SharedEnvironment environment;
    QString image;
    /// Set only when shipping to a registry.
    QString remoteImage;
    /// Where the image's server listens.
    int port = 0;
    std::vector<OutgoingFile> files;
    std::vector<LeftOut> leftOut;
    std::vector<Leak> leaks;
    /// For a Space: gives a README's text with the front matter that the app needs.
    std::function<Result<QString>(const SpaceCard &)> completeCard;
    /// Information for the user that does not prevent shipping.
    QStringList notes;
};

} // namespace es
