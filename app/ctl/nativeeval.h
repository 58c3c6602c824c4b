#pragma once

#include "evalflags.h"

namespace es::cli {

/// The flags of `envctl eval` that only our own harness takes.
struct NativeEvalFlags
{
    void declare(CLI::App &command, Json &parameters);

    QString resumed;
    QString name;
    QString baseline;
    QString csvPath;
    bool previews = false;

    std::vector<std::string> query;
};

/// Returns the exit code.
int evaluateNatively(const EvalFlags &flags, const NativeEvalFlags &native);

} // namespace es::cli
