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

    /// Returns how the command exited, even with an error. The task fails only after a stop.
    Task<ProcessExit> run(Command command, Output output = Output::Hidden, QByteArray input = {});
    /// Makes later commands run to their end, even if a stop is requested.
    void ignoreStop() { m_stop = {}; }
    bool ignoresStop() const { return !m_stop.stop_possible(); }

signals:
    void logged(const QString &line);

private:
    std::stop_token m_stop;
};

} // namespace es
