#include "languageclient.h"

#include "core/base/credentials.h"
#include "core/base/platform.h"
#include "core/base/text.h"

#include <QFileInfo>
#include <QUrl>

namespace es {

LanguageClient::LanguageClient(const QString &program, QString folder, QObject *parent)
    : MessageStream(parent), m_folder(std::move(folder))
{
    m_process.setProcessEnvironment(inheritedVariables(InheritedCredentials::None));
    m_process.setWorkingDirectory(m_folder);
    m_process.setStandardErrorFile(QProcess::nullDevice());
    platform::isolate(m_process, true);
    connect(
        &m_process, &QProcess::stateChanged, this,
        [this, name = program.section('/', -1)](QProcess::ProcessState state) {
            if (state == QProcess::NotRunning)
                end({ErrorCode::Disconnected, compose("%1 has stopped.", name)});
        },
        Qt::QueuedConnection);
    open(&m_process);
    m_process.start(program, {"server"});
}

LanguageClient::~LanguageClient()
{
    m_process.disconnect(this);
    m_process.kill();
    m_process.waitForFinished();
}

Task<> LanguageClient::initialize(Json options)
{
    Json abilities;
    // Left to itself, ty reports on the edited file alone, and not on the files that import it.
    abilities["textDocument"]["diagnostic"] = Json::object();
    abilities["textDocument"]["signatureHelp"]["signatureInformation"]["parameterInformation"] = {
        {"labelOffsetSupport", true}};
    const Json workspace{{"uri", uriOf(m_folder)}, {"name", "project"}};
    const Json parameters{{"processId", nullptr},
                          {"workspaceFolders", Json::array({workspace})},
                          {"capabilities", abilities},
                          {"initializationOptions", options}};
    ES_TRY(ask("initialize", parameters));
    notify("initialized", Json::object());
    co_return {};
}

Task<Json> LanguageClient::askWithRetries(std::string name, Json arguments)
{
    constexpr int mostTries = 5;
    for (int tries = 1;; ++tries) {
        ES_AWAIT(Result<Json> answer, ask(name, arguments));
        if (answer || answer.error().code != ErrorCode::Mismatch || tries == mostTries)
            co_return answer;
    }
}

void LanguageClient::setText(const QString &path, const QString &text)
{
    const bool isOpen = m_texts.contains(path);
    if (isOpen && m_texts[path] == text)
        return;
    m_texts[path] = text;
    Json document{{"uri", uriOf(path)}, {"version", ++m_version}};
    const Json content{{"text", text.toStdString()}};
    if (isOpen)
        return notify("textDocument/didChange",
                      {{"textDocument", document}, {"contentChanges", Json::array({content})}});
    document.update(content);
    document["languageId"] = "python";
    notify("textDocument/didOpen", {{"textDocument", document}});
}

void LanguageClient::keepOnly(const QStringList &paths)
{
    for (const QString &path : m_texts.keys()) {
        if (paths.contains(path))
            continue;
        m_texts.remove(path);
        ++m_version;
        notify("textDocument/didClose", {{"textDocument", {{"uri", uriOf(path)}}}});
    }
}

void LanguageClient::noteChangesOnDisk(const QStringList &paths)
{
    // A file that was created is read again, whether or not the server knew it.
    constexpr int created = 1;
    const auto change = [&](const QString &path) { return Json{{"uri", uriOf(path)}, {"type", created}}; };
    notify("workspace/didChangeWatchedFiles", {{"changes", mapped<Json::array_t>(paths, change)}});
}

std::string LanguageClient::uriOf(const QString &path)
{
    return QUrl::fromLocalFile(path).toEncoded().toStdString();
}

QString LanguageClient::pathOf(const Json &uri)
{
    return QFileInfo(QUrl(textOf(uri)).toLocalFile()).canonicalFilePath();
}

Json LanguageClient::requestFor(int id, const std::string &name, Json arguments) const
{
    return {{"jsonrpc", "2.0"}, {"id", id}, {"method", name}, {"params", std::move(arguments)}};
}

void LanguageClient::receive(const Json &message)
{
    const Json &id = member(message, "id");
    constexpr int contentModified = -32801;
    if (const Json &error = member(message, "error"); !error.is_null())
        answer(id, fail(member(error, "code") == contentModified ? ErrorCode::Mismatch : ErrorCode::Refused,
                        textOf(member(error, "message"))));
    else if (!hasMember(message, "method"))
        answer(id, member(message, "result"));
    else if (!id.is_null())
        send({{"jsonrpc", "2.0"}, {"id", id}, {"result", nullptr}});
}

void LanguageClient::notify(const std::string &method, Json parameters)
{
    send({{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(parameters)}});
}

} // namespace es
