#include "serverlog.h"

#include "commandline.h"

#include <QCoreApplication>
#include <QDateTime>

#include <atomic>

namespace es::cli {
namespace {

bool isLogJson = false;

Json stamped(const Json &event)
{
    Json line{{"time", QDateTime::currentDateTimeUtc().toString(Qt::ISODateWithMs).toStdString()}};
    line.update(event);
    return line;
}

void writeEvent(const Json &line)
{
    printToErrors(withoutControls(jsonText(line)));
}

/// A project's server writes events of its own among whatever else it prints.
void logProgress(const QString &line)
{
    if (const Json event = parseJson(line).value_or(nullptr);
        hasMember(event, "level") && hasMember(event, "event"))
        writeEvent(stamped(event));
    else
        logEvent(line.startsWith("warning: ") ? "warning" : "info", "output", line);
}

} // namespace

void logAsJson()
{
    isLogJson = true;
    redirectMessages(logProgress, [](const Error &error) {
        logEvent("error", "failed", error.summary(),
                 error.hint.isEmpty() ? Json::object() : Json{{"hint", error.hint.toStdString()}});
    });
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext &, const QString &text) {
        logEvent("warning", "output", text);
    });
}

void logEvent(const char *level, const char *event, const QString &message, Json fields)
{
    if (!isLogJson)
        return printProgress(level == std::string_view("info") ? message : level + (": " + message));
    Json line = stamped({{"level", level}, {"event", event}, {"message", message.toStdString()}});
    line.update(fields);
    writeEvent(line);
}

void logFromAnyThread(Json event)
{
    constexpr int mostWaiting = 20'000;
    static std::atomic_int waiting = 0;
    static std::atomic_int dropped = 0;
    if (waiting >= mostWaiting)
        return void(++dropped);
    ++waiting;
    if (const int count = dropped.exchange(0); count > 0)
        event["left_out"] = count + event.value("left_out", 0);
    QMetaObject::invokeMethod(
        qApp,
        [line = stamped(event)] {
            writeEvent(line);
            --waiting;
        },
        Qt::QueuedConnection);
}

} // namespace es::cli
