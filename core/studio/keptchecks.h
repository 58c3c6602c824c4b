#pragma once

#include "problemlist.h"

#include "core/runner/runner.h"

#include <QPointer>

namespace es {

/// Replays a project's kept episodes away from the live one, and lists those that have changed as problems.
class KeptChecks : public QObject
{
    Q_OBJECT

public:
    explicit KeptChecks(ProblemList &problems) : m_problems(problems) {}

    /// Takes the place of a run that is under way. `runner` must be ready.
    void run(Runner &runner, const Project &project, const EpisodeHeader &header,
             const Connection &connection, const std::shared_ptr<Secrets> &secrets,
             const IgnoreRules &ignored);
    /// Makes what the episode gives now the kept one.
    Result<> accept(const KeptResult &kept);
    /// Also forgets the last run.
    void stop();

    bool isRunning() const { return m_checked < m_total; }
    /// Of the last run.
    int total() const { return m_total; }
    int passed() const { return m_passed; }

signals:
    void changed();
    void accepted(const QString &path);

private:
    void fail(const Error &error);
    void release();

    ProblemList &m_problems;
    QPointer<Runner> m_runner;
    Owned<EnvClient> m_client;
    int m_total = 0;
    int m_checked = 0;
    int m_passed = 0;
};

} // namespace es
