#pragma once

#include "problem.h"

#include "core/base/childprocess.h"
#include "core/base/json.h"

namespace es {

class PrivateCopy;

/// Our Python program that runs a project: see resources/launcher. It ends with all that it started when it
/// is destroyed, and however this process ends.
class Launcher : public ChildProcess
{
    Q_OBJECT

public:
    /// Writes the program into the cache if it is not there, and gives the folder that Python is to run.
    static Result<QString> unpack();

    /// With the paths of the user's own files. `copy` is the one that the code runs on, if any.
    static Problem readProblem(const Json &reported, const PrivateCopy *copy);

    Launcher(const Command &command, const Json &settings, QObject *parent);

    void order(const Json &order);

signals:
    void reported(const es::Json &event);
};

} // namespace es
