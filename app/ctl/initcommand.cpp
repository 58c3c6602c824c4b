#include "commands.h"

#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/scaffold/scaffold.h"

#include <QCoreApplication>
#include <QFileInfo>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct InitFlags
{
    std::string name;
    std::string templateName = "python";
    std::string parentFolder = ".";
    std::optional<std::string> fieldsFile;
    bool skipsLock = false;
};

/// A project works without its lock file, so a failure is only a warning.
int lockVersions(const Command &command)
{
    printProgress("Locking its packages' versions with uv…");
    ChildProcess uv(command, nullptr);
    QObject::connect(&uv, &ChildProcess::finished, [](const ProcessExit &exit) {
        if (!exit.succeeded())
            printProgress(compose("warning: There is no uv.lock; run \"uv lock\" later. uv said: %1",
                                  exit.errors.value(0)));
        QCoreApplication::exit(Success);
    });
    platform::onStopSignal(&uv, [](platform::StopSignal) { QCoreApplication::exit(Interrupted); });
    return QCoreApplication::exec();
}

int init(const InitFlags &flags)
{
    const Result<FieldTable> fields =
        flags.fieldsFile ? FieldTable::read(toQString(*flags.fieldsFile)) : FieldTable();
    if (!fields)
        return report(fields.error());
    const NewProject project{toQString(flags.name), toQString(flags.templateName).toLower(),
                             toQString(flags.parentFolder), *fields};
    const Result<QString> folder = project.create();
    if (!folder)
        return report(folder.error());
    printResult(*folder);
    const std::optional<Command> lock = flags.skipsLock ? std::nullopt : project.lockCommand();
    const int code = lock ? lockVersions(*lock) : Success;
    if (!lock && !flags.skipsLock && QFileInfo::exists(*folder + "/pyproject.toml"))
        printProgress("warning: There is no uv.lock, because uv is not installed.");
    printProgress(compose("Play and edit it with: envstudio %1", shellQuoted(*folder)));
    return code;
}

} // namespace

void declareInit(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<InitFlags>();
    command.add_option("NAME", flags->name, "Letters, digits and underscores")->required();
    command.add_option("--template", flags->templateName, "What to start from")
        ->type_name('{' + projectTemplateNames().join(',').toStdString() + '}')
        ->capture_default_str();
    command.add_option("-o,--output-dir", flags->parentFolder, "Where to create the folder NAME")
        ->capture_default_str();
    command
        .add_option("--fields", flags->fieldsFile,
                    "YAML with your own action and observation fields, instead of the sample game")
        ->type_name("FILE");
    command.add_flag("--no-lock", flags->skipsLock, "Do not have uv write uv.lock, which needs the network");
    command.footer("Example: envctl init my_game");
    command.callback([flags, &action] { action = [flags] { return init(*flags); }; });
}

} // namespace es::cli
