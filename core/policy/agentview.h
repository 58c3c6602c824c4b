#pragma once

#include "core/base/json.h"

namespace es {

/// Replaces the value of each secret field that `text` quotes, as in "Row: {'answer': 3}", with "...".
/// Returns the name of one field that it found.
QString maskSecretFields(QString &text, const QStringList &secretFields);

/// The one definition of what a model is shown of an environment, and so of what rollouts train on.
/// resources/trainer/agent_view.py repeats it for the Python files that must run without EnvStudio.
struct AgentView
{
    /// Keeps `observation`, `done` and, if it is shown, `reward`. Members such as `info` are for the trainer.
    Json of(const Json &result, bool isReset) const;

    /// Names of fields, or the ends of their paths, that are never shown.
    QStringList secretFields = {};
    bool showsRewards = false;
    bool areTools = false;
};

} // namespace es
