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
    /// Continues the run in `folder`. The settings may differ only in ways that do not change an episode.
    bool resumes = false;
    /// The folder of a run whose stored actions are played in place of the policy.
    QString regraded = {};
    /// Episodes that are not to be played.
    QSet<qint64> skipped = {};
    /// The keys of RunHeader::inputs from the earlier episodes that this run adds to.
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
