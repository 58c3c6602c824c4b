#pragma once

#include "testing.h"

#include <QProcess>

namespace es::testing {

/// The URL of one of the Python servers in tests/standins/zoo, which start once for the whole program.
inline QString zoo(const QString &name)
{
    static const QString root = [] {
        auto *process = new QProcess(QCoreApplication::instance());
        process->setWorkingDirectory(TESTS_DIR);
        process->setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process->start(TESTS_PYTHON, {"-m", "standins.zoo"});
        QObject::connect(QCoreApplication::instance(), &QObject::destroyed, process, [process] {
            process->closeWriteChannel();
            process->waitForFinished(timeout);
        });
        while (!process->canReadLine()) {
            if (!process->waitForReadyRead(timeout))
                qFatal("tests/standins/zoo did not start. ./dev test installs what it needs.");
        }
        return "http://127.0.0.1:" + QString::fromUtf8(process->readLine()).trimmed();
    }();
    return root + '/' + name;
}

} // namespace es::testing
