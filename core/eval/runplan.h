#pragma once

#include "runsettings.h"

#include "core/runner/targetspec.h"

#include <QSet>

namespace es {

/// What a run of our own harness plays, and where it is stored.
struct RunPlan : TargetSpec
{
    RunSettings settings = {};
    QString name = {};

    /// Where the run is stored. Left empty, a folder is made in `library`.
    QString folder = {};
    QString library = {};
    /// The folder holds a run, whose settings may differ only in what does not change an episode.
    bool resumes = false;
    /// Episodes that are not wanted.
    QSet<qint64> skipped = {};
    /// The keys of the inputs of the earlier episodes that these are to join.
    QStringList knownInputs = {};
    /// Nothing is played or stored. The job only finds out what a model would be sent first.
    bool isPreview = false;

    RunPlan asPreview() const
    {
        RunPlan preview = *this;
        preview.isPreview = true;
        preview.resumes = false;
        return preview;
    }
};

} // namespace es
