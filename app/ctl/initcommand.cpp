#include "commands.h"
#include "terminal.h"

#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/scaffold/scaffold.h"

#include <QCoreApplication>
#include <QFileInfo>

namespace es::cli {
namespace {

struct InitFlags
{
    NewProject project{{}, {}, ".", {}};
    ImportedTasks::Source tasks;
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
    NewProject project = flags.project;
    const bool hasOwnTasks = !flags.tasks.path.isEmpty();
    project.templateName = !project.templateName.isEmpty() ? project.templateName.toLower()
                           : hasOwnTasks                   ? "tasks"
                           : !project.source.isEmpty()     ? "gymnasium"
                                                           : "python";
    if (!hasOwnTasks && !(flags.tasks.questionField + flags.tasks.answerField).isEmpty())
        return report({ErrorCode::Usage, "--question-field and --answer-field need --from FILE."});
    if (hasOwnTasks) {
        Result<ImportedTasks> tasks = ImportedTasks::read(flags.tasks);
        if (!tasks)
            return report(tasks.error());
        project.tasks = std::make_shared<const ImportedTasks>(std::move(*tasks));
    }
    const Result<QString> folder = project.create();
    if (!folder)
        return report(folder.error());
    printResult(*folder);
    for (const QString &note : hasOwnTasks ? project.tasks->notes : QStringList())
        printProgress(note);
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
    NewProject &project = flags->project;
    const auto readTable = [&project](const QString &path) {
        return FieldTable::read(path).map([&](const FieldTable &table) { project.fields = table; });
    };
    declareVerb(
        command, action,
        {textField("NAME", project.name, "Letters, digits and underscores").required(),
         textField("--template", project.templateName,
                   "What to start from; python by default, or tasks with --from")
             .ofType('{' + projectTemplateNames().join(',') + '}'),
         textField("--from", flags->tasks.path, "Your own tasks, as JSONL or CSV").ofType("FILE"),
         textField("--source", project.source, "For the template gymnasium: an id, or module:Class")
             .ofType("ID"),
         textField("--question-field", flags->tasks.questionField, "The column or key that has the question"),
         textField("--answer-field", flags->tasks.answerField, "The column or key that has the answer"),
         textField("-o,--output-dir", project.parentFolder, "Where to create the folder NAME")
             .showingDefault(),
         Field{"--fields", "YAML with your own action and observation fields, instead of the sample game",
               Field::Arity::One, readTable}
             .ofType("FILE"),
         switchField("--no-lock", flags->skipsLock, "Do not have uv write uv.lock, which needs the network")},
        "init my_game", [flags] { return init(*flags); });
}

} // namespace es::cli
