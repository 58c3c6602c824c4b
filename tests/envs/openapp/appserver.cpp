// Serves the browser environment's apps over real HTTP, with OpenApps' state routes, so that other tools can
// visit the same pages. The first line of its output is its URL.

#include "envs/openapp/apps/apps.h"

#include <QCoreApplication>
#include <QHttpServer>
#include <QTcpServer>

#include <iostream>

namespace {

using namespace es::openapp;

template<typename Choice>
bool readChoice(const QString &name, Choice &choice)
{
    const auto names = choices(choice);
    const auto found = std::ranges::find_if(names, [&](const char *each) { return name == each; });
    if (found != names.end())
        choice = static_cast<Choice>(found - names.begin());
    return found != names.end();
}

WebResponse answerWithState(Apps &apps, const QHttpServerRequest &request)
{
    static const QHash<QString, const char *> stateKeys{{"/todo_all", "todo"},
                                                        {"/calendar_all", "calendar"},
                                                        {"/messages_all", "messenger"},
                                                        {"/maps/landmarks", "map"}};
    if (const char *key = stateKeys.value(request.url().path())) {
        return {200,
                {{"Content-Type", "application/json"}},
                QByteArray::fromStdString(es::dumpJson(apps.state()[key]))};
    }
    const bool posts = request.method() == QHttpServerRequest::Method::Post;
    return apps.answer({posts ? "POST" : "GET", request.url(), request.body()});
}

QHttpServerResponse toQtResponse(const WebResponse &reply)
{
    QHttpServerResponse response(reply.body, static_cast<QHttpServerResponse::StatusCode>(reply.status));
#if QT_VERSION < QT_VERSION_CHECK(6, 8, 0)
    for (const auto &[name, value] : reply.headers)
        response.setHeader(name, value);
#else
    response.setHeaders(QHttpHeaders::fromListOfPairs(reply.headers));
#endif
    return response;
}

} // namespace

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments().mid(1);
    bool understood = false;
    const std::uint64_t seed = arguments.value(0, "0").toULongLong(&understood);
    AppsConfig config;
    if (arguments.size() > 1) {
        understood = understood && arguments.size() == 4 && readChoice(arguments[1], config.theme)
                     && readChoice(arguments[2], config.language) && readChoice(arguments[3], config.layout);
    }
    if (!understood) {
        std::cerr << "Usage: appserver [SEED [THEME LANGUAGE LAYOUT]]\n";
        return 2;
    }

    Apps apps(seed, config);
    QHttpServer server;
    server.route("/", [&apps](const QHttpServerRequest &request) {
        return toQtResponse(answerWithState(apps, request));
    });
    server.route("/<arg>", [&apps](const QUrl & /*rest*/, const QHttpServerRequest &request) {
        return toQtResponse(answerWithState(apps, request));
    });
    auto *listener = new QTcpServer(&server);
    if (!listener->listen(QHostAddress::LocalHost)) {
        std::cerr << listener->errorString().toStdString() << '\n';
        return 1;
    }
    server.bind(listener);
    std::cout << "http://127.0.0.1:" << listener->serverPort() << '\n' << std::flush;
    return QCoreApplication::exec();
}
