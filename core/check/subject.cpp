#include "subject.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"
#include "core/runner/launcher.h"

namespace es {

void Subject::tell(std::function<void(SubjectHost &)> work) const
{
    m_address.post([host = m_host, stop = m_stop, work = std::move(work)] {
        if (!stop.stop_requested())
            work(*host);
    });
}

Result<Subject::Script> Subject::startScript(Command python, const QString &name, const Json &request) const
{
    const auto scratch = makeScratchFolder("check");
    if (!scratch)
        return Failure(scratch.error());
    const std::shared_ptr<QTemporaryDir> &folder = *scratch;
    return writeFile(folder->filePath("request"), QByteArray::fromStdString(dumpJson(request)))
        .and_then(Launcher::unpack)
        .and_then([&](const QString &scripts) {
            python.arguments << compose("%1/envstudio_check/%2.py", scripts, name)
                             << folder->filePath("request") << folder->filePath("answer");
            return ask<int>([python](SubjectHost &host, auto done) { done(host.startTool(python)); });
        })
        .map([&](int tool) { return Script{tool, folder}; });
}

Result<Json> Subject::finishScript(const Script &script, const Json &input,
                                   std::chrono::milliseconds patience) const
{
    return ask<ProcessExit>([=](SubjectHost &host, auto done) {
               host.finishTool(script.tool, QByteArray::fromStdString(dumpJson(input)), patience, done);
           })
        .and_then([&](const ProcessExit &exit) -> Result<Json> {
            QFile answer(script.folder->filePath("answer"));
            if (!answer.open(QIODevice::ReadOnly))
                return fail(ErrorCode::Failed,
                            ("Python has stopped. " + exit.errors.value(exit.errors.size() - 1)).trimmed());
            return parseJson(std::string_view(answer.readAll().toStdString()));
        });
}

} // namespace es
