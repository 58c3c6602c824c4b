#pragma once

#include "testing.h"

#include <QProcess>

namespace es::testing {

/// The scripted models of tests/standins/models, for as long as this lives. With a `key`, they want it.
class ScriptedModels
{
public:
    explicit ScriptedModels(const QString &key = {})
    {
        m_process.setWorkingDirectory(TESTS_DIR);
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.start(TESTS_PYTHON, key.isEmpty() ? QStringList{"-m", "standins.models"}
                                                    : QStringList{"-m", "standins.models", key});
        if (!waitFor([this] { return m_process.canReadLine(); }))
            qFatal("tests/standins/models did not start. ./dev test installs what it needs.");
        m_address = compose("http://127.0.0.1:%1/v1", m_process.readLine().trimmed());
    }

    ~ScriptedModels()
    {
        m_process.closeWriteChannel();
        QVERIFY(m_process.waitForFinished(timeout));
        QVERIFY2(m_process.exitCode() == 0, "a request was malformed");
    }

    const QString &address() const { return m_address; }

private:
    QProcess m_process;
    QString m_address;
};

} // namespace es::testing
