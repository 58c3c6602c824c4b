#pragma once

#include "core/studio/target/opentarget.h"

namespace es {

/// Runs a script of the open project, or its pytest tests, with its interpreter and variables. What they
/// print goes to the log.
class ScriptRunner : public QObject
{
    Q_OBJECT

public:
    explicit ScriptRunner(OpenTarget &openTarget);

    void runScript(const QString &path);
    void runTests();
    void stop() { m_stop.request_stop(); }
    bool isBusy() const { return m_running.isRunning(); }

signals:
    void started();
    /// `outcome` is a sentence.
    void finished(const QString &outcome);

private:
    void start(const QString &title, Task<ProcessExit> work);
    Task<ProcessExit> runPython(QStringList arguments);
    Task<ProcessExit> runPytest();

    OpenTarget &m_openTarget;
    std::stop_source m_stop;
    TaskSlot m_running{this};
};

} // namespace es
