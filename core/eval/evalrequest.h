#pragma once

#include "runsettings.h"

#include "core/episode/secrets.h"
#include "core/runner/runner.h"

#include <QSet>

namespace es {

struct EvalRequest
{
    Target target = {};
    BuiltIns builtIns = {};
    Connection connection = {};
    RunOptions options = {};
    Secrets secrets = {};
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

    EvalRequest asPreview() const
    {
        EvalRequest preview = *this;
        preview.isPreview = true;
        preview.resumes = false;
        return preview;
    }
};

} // namespace es
