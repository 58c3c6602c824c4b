#pragma once

#include "core/eval/runsettings.h"
#include "core/policy/policy.h"

namespace es {

/// What a training script for TRL's GRPOTrainer is written from.
struct TrainerFiles
{
    /// The files of resources/trainer and the dataset, by name.
    QMap<QString, QByteArray> contents() const;

    EnvSpec envSpec;
    /// Of a model's run, with its tasks. The reset's arguments hold no secret.
    RunSettings settings;
    /// The script uses the server at `url`, or else starts one with the command `serve`.
    QString url = {};
    QStringList serve = {};
};

} // namespace es
