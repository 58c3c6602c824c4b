#pragma once

#include "core/studio/settings.h"

#include "core/ship/shiprequest.h"

namespace es {

/// The stored choices for shipping a project. Its secrets are in ProjectChoices.
struct ShipChoices
{
    enum class Visibility { PrivateIfNew, Private, Public };

    static ShipChoices load(const Settings &settings, const QString &folder);
    void save(Settings &settings, const QString &folder) const;

    /// The request has only the choices that apply to the destination.
    ShipRequest request(const QString &folder, const Variables &secrets) const;

    Destination destination = Destination::Space;
    QString space = {};
    Visibility visibility = Visibility::PrivateIfNew;
    QString hardware = {};
    Variables variables = {};
    QString registry = {};
    QString tag = {};
    QString baseImage = {};
    bool verifies = true;
    bool waits = true;
    bool prunes = false;
    bool opensPullRequest = false;
    bool spaceHasInterface = true;
    bool imageHasInterface = false;
    bool usesEnvhost = false;
    QStringList included = {};
    QStringList allowedTokens = {};
    /// The ids of the Spaces that the project has been shipped to.
    QStringList familiarSpaces = {};
};

} // namespace es
