#pragma once

#include "app/ctl/evalflags.h"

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
    QString python;
    QString metric;
    bool printsTranscripts = false;
};

/// `envctl eval --harness inspect`. Returns the exit code.
int evaluateWithInspect(const EvalFlags &flags, const InspectFlags &inspect);

} // namespace es::cli
