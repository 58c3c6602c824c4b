#include "commands.h"
#include "terminal.h"

#include "core/agent/agentserver.h"
#include "core/base/platform.h"

#include <QCoreApplication>
#include <QDir>
#include <QSocketNotifier>

namespace es::cli {
namespace {

int serveAgent(AgentGuard guard)
{
    guard.root = QDir::current().canonicalPath();
    AgentServer server(guard);
    QSocketNotifier input(0, QSocketNotifier::Read);
    const auto endIfDone = [&] {
        if (!input.isEnabled() && !server.isBusy())
            QCoreApplication::exit(Success);
    };
    QObject::connect(&server, &AgentServer::sent, [&](const Json &message) {
        printOutput(QByteArray::fromStdString(dumpJson(message) + '\n'));
        endIfDone();
    });
    QByteArray unread;
    QObject::connect(&input, &QSocketNotifier::activated, [&] {
        const QByteArray bytes = platform::readStandardInput();
        QByteArrayList lines = (unread + bytes).split('\n');
        unread = bytes.isEmpty() ? QByteArray() : lines.takeLast();
        if (unread.size() > limits::requestBytes)
            return QCoreApplication::exit(
                report({ErrorCode::InvalidInput, compose("A message is larger than the limit of %1.",
                                                         byteLimit(limits::requestBytes))}));
        for (const QByteArray &line : std::as_const(lines)) {
            if (!line.trimmed().isEmpty())
                server.receive(line);
        }
        input.setEnabled(!bytes.isEmpty());
        endIfDone();
    });
    platform::onStopSignal(&server, [](platform::StopSignal) { QCoreApplication::exit(Interrupted); });
    return QCoreApplication::exec();
}

} // namespace

void declareMcp(CLI::App &command, Action &action)
{
    const auto guard = std::make_shared<AgentGuard>();
    const auto allow = [guard](const QString &name) {
        guard->allowed.insert(static_cast<Allowance>(allowanceNames().indexOf(name)));
        return Result<>();
    };
    declareVerb(command, action,
                {Field{"--allow", "Something that the agent may do too", Field::Arity::Many, allow}.oneOf(
                    allowanceNames())},
                "mcp --allow models", [guard] { return serveAgent(*guard); });
}

} // namespace es::cli
