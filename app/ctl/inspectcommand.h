#pragma once

#include "evalflags.h"

namespace es::cli {

struct InspectFlags
{
    void declare(CLI::App &command, Json &parameters);

    /// As KEY=VALUE. They are added to those of a config.
    QStringList taskArguments;
    QStringList modelArguments;
    QStringList otherParameters;
    QString taskToWrite;
    QString logToOpen;
    /// Not by CLI11's own reading of a variable, which would count as a flag with the native harness too.
    QString python = qEnvironmentVariable("ENVSTUDIO_INSPECT_PYTHON");
    QString metric;
    bool printsTranscripts = false;
};

/// `envctl eval --harness inspect`. Returns the exit code.
int evaluateWithInspect(const EvalFlags &flags, const InspectFlags &inspect);

} // namespace es::cli
