#pragma once

#include "testing.h"

#include <QProcess>
#include <QTemporaryDir>

namespace es::testing {

/// The Hub's stand-in of tests/standins/hub, which HF_ENDPOINT names for as long as this lives.
class StandIn
{
public:
    StandIn()
    {
        m_process.setWorkingDirectory(TESTS_DIR);
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.start(TESTS_PYTHON, {"-m", "standins.hub", m_folder.path(), "--runner", "envhost"});
        m_greeting = readAnswer();
        qputenv("HF_ENDPOINT", url().toUtf8());
        qunsetenv("HF_HUB_OFFLINE");
    }

    ~StandIn()
    {
        qputenv("HF_ENDPOINT", m_endpointBefore);
        qputenv("HF_HUB_OFFLINE", "1");
        m_process.closeWriteChannel();
        m_process.waitForFinished(timeout);
    }

    QString url() const { return textOf(m_greeting["url"]); }
    QString token(const char *user = "tester") const { return textOf(m_greeting["tokens"][user]); }

    /// The value of a Python expression over `hub`, as JSON.
    QString ask(const QString &expression)
    {
        m_process.write(jsonText({{"eval", expression.toStdString()}}).toUtf8() + '\n');
        return jsonText(readAnswer());
    }

private:
    Json readAnswer()
    {
        while (!m_process.canReadLine()) {
            if (!m_process.waitForReadyRead(timeout))
                qFatal("tests/standins/hub does not answer. ./dev test installs what it needs.");
        }
        return json(m_process.readLine());
    }

    const QByteArray m_endpointBefore = qgetenv("HF_ENDPOINT");
    QTemporaryDir m_folder;
    QProcess m_process;
    Json m_greeting;
};

} // namespace es::testing
