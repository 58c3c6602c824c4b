#pragma once

#include "runner.h"

namespace es {

/// Stops the runner, if there is one, and lets it go without waiting for its end.
void discardRunner(Owned<Runner> runner);

/// Keeps runners that are no longer wanted until they have stopped, and so have freed their ports.
class RetiringRunners : public QObject
{
    Q_OBJECT

public:
    /// `owner` is the parent of the runners that will be added.
    explicit RetiringRunners(QObject *owner) : QObject(owner) {}

    /// Stops the runner, if there is one. The owner hears no more of it.
    void add(Owned<Runner> runner);
    bool isEmpty() const { return m_count == 0; }

signals:
    /// Never from inside add().
    void emptied();

private:
    int m_count = 0;
};

} // namespace es
