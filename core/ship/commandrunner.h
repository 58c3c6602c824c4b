#pragma once

#include "core/base/childprocess.h"

namespace es {

/// Runs a job's commands.
class CommandRunner : public QObject
{
    Q_OBJECT

public:
    enum class Output { Hidden, Logged };

    /// A stop ends the command under way, and refuses later ones.
    explicit CommandRunner(std::stop_token stop = {}) : m_stop(std::move(stop)) {}

    /// Gives the exit, good or bad, and fails only after a stop.
    Task<ProcessExit> run(Command command, Output output, QByteArray input = {});
    /// Later commands run to their end, whatever was or will be requested.
    void ignoreStop() { m_stop = {}; }
    bool ignoresStop() const { return !m_stop.stop_possible(); }

signals:
    void logged(const QString &line);

private:
    std::stop_token m_stop;
};

} // namespace es
