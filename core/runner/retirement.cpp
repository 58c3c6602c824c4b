#include "retirement.h"

namespace es {

void discardRunner(Owned<Runner> runner)
{
    if (runner)
        runner->stop();
}

void RetiringRunners::add(Owned<Runner> runner)
{
    // Released, since letting an Owned go would block stopped().
    Runner *retiring = runner.release();
    if (!retiring)
        return;
    ++m_count;
    retiring->disconnect(parent());
    connect(retiring, &Runner::stopped, this, [this, retiring] {
        retiring->disconnect(this);
        retiring->deleteLater();
        if (--m_count == 0)
            emit emptied();
    });
    retiring->stop();
}

} // namespace es
