#pragma once

#include "checkrequest.h"
#include "report.h"

#include "core/base/job.h"
#include "core/base/mailbox.h"

#include <thread>

namespace es {

class SubjectHost;

/// Checks a target, in processes of its own. It succeeds whatever it finds, and ends after those are gone.
class CheckJob : public Job
{
    Q_OBJECT

public:
    explicit CheckJob(CheckRequest request, QObject *parent = nullptr);

    const CheckRequest &request() const { return m_request; }
    /// As far as it has come.
    const CheckReport &report() const { return m_report; }
    const QString &activity() const { return m_activity; }

protected:
    void run() override;
    void interrupt() override;

private:
    Result<> setUp();
    void finish(const Result<> &outcome);

    /// run() completes it, before any other thread reads it.
    CheckRequest m_request;
    QStringList m_notes;
    CheckReport m_report;
    QString m_activity;
    SubjectHost *m_host = nullptr;
    Mailbox m_mailbox{this};
    /// Last, so that it is stopped and joined first.
    std::jthread m_thread;
};

} // namespace es
