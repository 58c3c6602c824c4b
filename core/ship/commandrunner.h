#pragma once

#include "core/base/childprocess.h"
#include "core/base/owned.h"
#include "core/base/result.h"

namespace es {

/// Runs a job's commands, one at a time.
class CommandRunner : public QObject
{
    Q_OBJECT

public:
    enum class Output { Hidden, Logged };

    using QObject::QObject;

    /// Gives the exit, good or bad, and fails only after cancel().
    void run(const Command &command, Output output, Callback<ProcessExit> done, const QByteArray &input = {});
    /// Stops the command under way, and refuses later ones until resume().
    void cancel();
    void resume() { m_isCancelled = false; }

signals:
    void logged(const QString &line);

private:
    Owned<ChildProcess> m_process;
    bool m_isCancelled = false;
};

} // namespace es
