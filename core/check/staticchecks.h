#pragma once

#include "declarations.h"
#include "ledger.h"
#include "survey.h"

/// The checks that only read files, but for the judges that checks.def declares.
namespace es {

void checkManifest(Ledger &ledger, const Project &project, const Declarations &declared,
                   const Survey &survey);
void checkLevel(Ledger &ledger, const QString &path);
/// The Dockerfile, ports, README, secrets, and what all that means for deploying. It comes last.
void checkDeployment(Ledger &ledger, const Project &project, const Survey &survey, const Subject &subject);

/// Why `module:name` cannot be imported. Nothing if it can, or if that cannot be told.
QString whyNotImportable(const Survey &survey, const QString &entryPoint);

} // namespace es
