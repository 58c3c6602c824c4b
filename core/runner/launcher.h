#pragma once

#include "problem.h"

#include "core/base/childprocess.h"
#include "core/base/json.h"

namespace es {

class PrivateCopy;

/// The Python program that runs a project: see resources/launcher. The program and all its children end when
/// this object is destroyed, or when this process ends for any reason.
class Launcher : public ChildProcess
{
    Q_OBJECT

public:
    /// Writes the program into the cache if it is not there, and gives the folder that Python is to run.
    static Result<QString> unpack();

    /// Parses a reported problem. If the code runs on `copy`, its paths are mapped to the user's files.
    static Problem readProblem(const Json &reported, const PrivateCopy *copy);

    Launcher(const Command &command, const Json &settings, QObject *parent);

    void order(const Json &order);

signals:
    void reported(const es::Json &event);
};

} // namespace es
