#pragma once

#include "connectionflags.h"

#include "core/eval/evalconfig.h"

namespace es::cli {

/// The flags of `envctl eval` that both harnesses take.
struct EvalFlags
{
    /// For --min-return and --max-error-rate. Otherwise a policy could pass by failing wherever it would
    /// score badly.
    Result<> judgeErrors(qint64 errors, qint64 episodes) const;

    /// Empty if none was named.
    QString target;
    bool printsJson = false;
    std::optional<double> minReturn;
    std::optional<double> maxErrorRate;
    /// Where the run is stored; empty for the data folder.
    QString outputFolder;
    ConnectionFlags connection;
    /// That of --config, or an empty one. Flags that stand for a parameter have replaced the file's.
    EvalConfig config;
};

} // namespace es::cli
