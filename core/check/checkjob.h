#pragma once

#include "checkrequest.h"
#include "report.h"

#include "core/base/job.h"
#include "core/base/mailbox.h"

#include <thread>

namespace es {

class EnvUnderTestHost;

/// Checks a target in separate processes. The job succeeds whatever it finds, and ends after they exit.
class CheckJob : public Job
{
    Q_OBJECT

public:
    explicit CheckJob(CheckRequest request, QObject *parent = nullptr);

    const CheckRequest &request() const { return m_request; }
    /// The report so far.
    const CheckReport &report() const { return m_report; }

signals:
    /// A fix is about to be made.
    void fixing(const QString &title, const QString &preview);

protected:
    Task<> run() override;

private:
    Task<> fixFiles();
    /// Runs on the job's thread. `done` is called on the event loop.
    void runOnThread(const std::stop_token &stop, const Mailbox::Address &address, const Callback<> &done);

    /// run() fills in the rest of the request before any other thread reads it.
    CheckRequest m_request;
    CheckReport m_report;
    EnvUnderTestHost *m_host = nullptr;
    Mailbox m_mailbox{this};
    /// Declared last, so that the thread is stopped and joined first.
    std::jthread m_thread;
};

} // namespace es
