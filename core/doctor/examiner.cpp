#include "examiner.h"

#include "core/base/text.h"
#include "core/hub/hubclient.h"

#include <QRegularExpression>
#include <QStandardPaths>

namespace es {

Examiner::Examiner(DoctorOptions options, QObject *parent) : QObject(parent), m_options(std::move(options)) {}

void Examiner::run(const Command &command, std::function<void(const ProcessExit &)> done)
{
    connect(new ChildProcess(command, this), &ChildProcess::finished, this, std::move(done));
}

void Examiner::askVersion(const Command &command, const QString &hint, Callback<QString> done)
{
    if (QStandardPaths::findExecutable(command.program).isEmpty())
        return done(fail(ErrorCode::NotFound, compose("%1 is not installed.", command.program), hint));
    run(command, [program = command.program, hint, done = std::move(done)](const ProcessExit &exit) {
        static const QRegularExpression number(R"(\d+(\.\d+)+)");
        const QString version = number.match(exit.output.join('\n')).captured();
        if (exit.succeeded() && !version.isEmpty())
            return done(version);
        const QString cause = exit.errors.isEmpty() ? QString("it names no version.") : exit.errors.last();
        done(fail(ErrorCode::Failed, compose("%1 does not work: %2", program, shortened(cause, 200)), hint));
    });
}

void Examiner::askHub(Callback<HubUser> done)
{
    (new HubClient(m_options.hub, this))->whoAmI(std::move(done));
}

} // namespace es
