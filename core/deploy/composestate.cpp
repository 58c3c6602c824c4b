#include "composestate.h"

#include "core/base/json.h"
#include "core/runner/docker.h"

#include <QHostAddress>

namespace es {

Command ComposeContainer::inspectCommand(const QStringList &ids)
{
    const QString fields =
        "[{{json .ID}},{{json .Config.Labels}},{{json .State.Status}},{{.RestartCount}},"
        "{{json .Config.Env}},{{json .NetworkSettings.Networks}},{{json .HostConfig.PortBindings}}]";
    return docker::command(QStringList{"inspect", "--format", fields} + ids);
}

std::vector<ComposeContainer> ComposeContainer::read(const QStringList &lines)
{
    enum Field { Id, Labels, Status, Restarts, Environment, Networks, Ports, Count };
    std::vector<ComposeContainer> containers;
    for (const QString &line : lines) {
        const Json fields = parseJson(line).value_or(nullptr);
        if (!fields.is_array() || fields.size() != Count)
            continue;
        ComposeContainer &made = containers.emplace_back();
        made.id = textOf(fields[Id]).left(12);
        made.service = textOf(member(fields[Labels], "com.docker.compose.service"));
        made.mark = textOf(member(fields[Labels], "envstudio.mark"));
        made.isRunning = fields[Status] == "running";
        made.restarts = plainText(fields[Restarts]).toInt();
        for (const Json &pair : fields[Environment])
            made.variables.insert(textOf(pair).section('=', 0, 0), textOf(pair).section('=', 1));
        for (const Json &network : fields[Networks])
            made.address = textOf(member(network, "IPAddress"));
        for (const Json &bound : member(fields[Ports], "8000/tcp"))
            made.url = reachedAt(textOf(member(bound, "HostIp")), textOf(member(bound, "HostPort")).toInt());
    }
    return containers;
}

QUrl reachedAt(const QString &host, int port)
{
    const QHostAddress address(host);
    QUrl url("http://127.0.0.1");
    if (!address.isNull() && address != QHostAddress::AnyIPv4)
        url.setHost(address == QHostAddress::AnyIPv6 ? "::1" : address.toString());
    url.setPort(port);
    return url;
}

QStringList checkedAddresses(const QByteArray &statistics)
{
    const QStringList rows = QString::fromUtf8(statistics).split('\n');
    const QStringList columns = rows.first().split(',');
    QStringList addresses;
    for (const QString &row : rows) {
        const auto cell = [&, cells = row.split(',')](const char *name) {
            return cells.value(columns.indexOf(name));
        };
        if (cell("status").startsWith("UP") && cell("check_status").contains("L7OK"))
            addresses.append(cell("addr").section(':', 0, 0));
    }
    return addresses;
}

} // namespace es
