#include "envundertest.h"

#include "core/apphost/launcher.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

namespace es {

void EnvUnderTest::tell(std::function<void(EnvUnderTestHost &)> work) const
{
    m_address.post([host = m_host, stop = m_stop, work = std::move(work)] {
        if (!stop.stop_requested())
            work(*host);
    });
}

Result<EnvUnderTest::Script> EnvUnderTest::startScript(Command python, const QString &name,
                                                       const Json &request) const
{
    ES_ASSIGN_OR_RETURN(const std::shared_ptr<QTemporaryDir> folder, makeScratchFolder("check"));
    ES_RETURN_IF_FAILED(writeFile(folder->filePath("request"), QByteArray::fromStdString(dumpJson(request))));
    ES_ASSIGN_OR_RETURN(const QString scripts, Launcher::unpack());
    python.arguments << compose("%1/envstudio_check/%2.py", scripts, name) << folder->filePath("request")
                     << folder->filePath("answer");
    const auto start = [python](EnvUnderTestHost &host, auto done) { done(host.startTool(python)); };
    return ask<int>(start).map([&](int tool) { return Script{tool, folder}; });
}

Result<Json> EnvUnderTest::finishScript(const Script &script, const Json &input,
                                        std::chrono::milliseconds timeout) const
{
    const auto finish = [=](EnvUnderTestHost &host, auto done) {
        host.start(host.finishTool(script.tool, QByteArray::fromStdString(dumpJson(input)), timeout), done);
    };
    ES_ASSIGN_OR_RETURN(const ProcessExit exit, ask<ProcessExit>(finish));
    QFile answer(script.folder->filePath("answer"));
    if (!answer.open(QIODevice::ReadOnly))
        return fail(ErrorCode::Failed,
                    ("Python has stopped. " + exit.errors.value(exit.errors.size() - 1)).trimmed());
    return parseJson(std::string_view(answer.readAll().toStdString()));
}

} // namespace es
