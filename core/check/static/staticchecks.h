#pragma once

#include "core/check/declarations.h"
#include "core/check/reportbuilder.h"
#include "core/check/survey.h"

namespace es {

/// The input of the checks that only read files.
struct StaticInput
{
    ReportBuilder &builder;
    const Project &project;
    const Declarations &declared;
    const Survey &survey;
    std::stop_token stop;
};

void checkLevelFile(ReportBuilder &builder, const QString &path);

/// Why `module:name` cannot be imported. Nothing if it can, or if that cannot be told.
QString whyNotImportable(const Survey &survey, const QString &entryPoint);

} // namespace es
