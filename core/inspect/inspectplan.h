#pragma once

#include "core/eval/evalconfig.h"
#include "core/runner/targetspec.h"

namespace es {

/// One evaluation with Inspect.
struct InspectPlan
{
    /// Checks what can be checked without Inspect, which knows best which parameters it takes. `target` may
    /// be empty. The config's dataset stands for the task, or for the target if it names one.
    static Result<InspectPlan> make(const EvalConfig &config, const QString &target, TargetSpec spec);
    /// Where logs go unless `log_dir` says otherwise.
    static QString logFolderIn(const QString &dataFolder) { return dataFolder + "/inspect"; }

    /// A config that reproduces this plan. `versions` are the library versions that the run used.
    EvalConfig config(Json versions) const;

    /// Says how many model calls the evaluation makes, as far as that is known before it runs.
    QString sizeText() const;

    /// The target to serve. The task is given its URL.
    std::optional<Target> target;
    /// Empty to use the task that is generated for the target.
    QString task;
    /// The remaining parameters, with placeholders for secrets.
    Json parameters = Json::object();
    /// How `target` is started and reached.
    TargetSpec spec;
    QString logFolder;
    /// An interpreter to use as it is. Empty installs Inspect into the cache.
    QString python = qEnvironmentVariable("ENVSTUDIO_INSPECT_PYTHON");
    /// Variables for Inspect that override our own. A model's key goes here.
    QProcessEnvironment variables;
};

/// Adds KEY=VALUE pairs to `object`. A value is JSON if it reads as that, and else a text.
Result<> addPairs(Json &object, const QStringList &pairs);

} // namespace es
