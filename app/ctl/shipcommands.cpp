#include "commands.h"

#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/ship/shipjob.h"

#include <QCoreApplication>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct ShipFlags
{
    ShipRequest request{.folder = "."};
    QString stageFolder;
};

CLI::Option *addText(CLI::App &command, const std::string &name, QString &target, const std::string &help)
{
    return command.add_option_function<std::string>(
        name, [&target](const std::string &value) { target = toQString(value); }, help);
}

void addSharedOptions(CLI::App &command, ShipRequest &request)
{
    addText(command, "DIR", request.folder, "The project; the current folder by default");
    addText(command, "-b,--base-image", request.baseImage,
            "The base of every stage, instead of the Dockerfile's");
    addText(command, "--builder-image", request.builderImage, "The base of the first stage alone");
    const auto addArguments = [&request](const std::vector<std::string> &pairs) {
        for (const std::string &pair : pairs)
            request.buildArguments.append(toQString(pair));
    };
    command
        .add_option_function<std::vector<std::string>>("--build-arg", addArguments,
                                                       "For the Dockerfile; repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_flag("--no-cache", request.noCache, "Build every step anew");
    command.add_flag_callback(
        "--no-verify", [&request] { request.verify = false; }, "Do not play the image's container");
}

int runJob(const ShipPlan &plan)
{
    ShipJob job(plan);
    std::vector<ShipStage> shown = job.stages();
    QObject::connect(&job, &Job::logged, [](const QString &line) { printProgress("    " + line); });
    QObject::connect(&job, &Job::progressed, [&] {
        for (std::size_t index = 0; index < shown.size(); ++index) {
            const ShipStage &stage = job.stages()[index];
            if (std::exchange(shown[index].status, stage.status) == stage.status)
                continue;
            if (stage.status == ShipStage::Status::Running)
                printProgress("==> " + stage.title);
            else if (stage.status == ShipStage::Status::Done)
                printProgress("    Done: " + stage.note);
        }
    });
    QObject::connect(&job, &Job::ended, qApp, &QCoreApplication::quit);
    platform::onStopSignal(&job, [&job](platform::StopSignal) { job.cancel(); });
    job.start();
    QCoreApplication::exec();

    if (!job.outcome())
        return report(job.outcome().error());
    printResult(plan.remoteImage.isEmpty() ? plan.image : plan.remoteImage);
    return Success;
}

int ship(const ShipFlags &flags)
{
    const Result<ShipPlan> plan = ShipPlan::make(flags.request);
    if (!plan)
        return report(plan.error());
    if (flags.stageFolder.isEmpty())
        return runJob(*plan);

    const QString folder = absolutePath(flags.stageFolder);
    if (const Result<> staged = plan->stage(folder); !staged)
        return report(staged.error());
    printResult(folder);
    return Success;
}

} // namespace

void declareBuild(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<ShipFlags>();
    addSharedOptions(command, flags->request);
    addText(command, "-t,--tag", flags->request.image, "The image's name; openenv-<folder> by default");
    addText(command, "-c,--context", flags->request.context,
            "The folder to take further files from; DIR by default");
    addText(command, "-f,--dockerfile", flags->request.dockerfile, "Instead of DIR/Dockerfile");
    addText(command, "--stage", flags->stageFolder, "Only write the build context, into this new folder");
    command.footer("Example: envctl build lava_maze --tag lava_maze:v1");
    command.callback([flags, &action] { action = [flags] { return ship(*flags); }; });
}

void declarePush(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<ShipFlags>();
    const auto notEmpty = [](const std::string &value) {
        return value.empty() ? "it is empty" : std::string();
    };
    addSharedOptions(command, flags->request);
    addText(command, "--registry", flags->request.registry,
            "Such as registry.example.com/my-org; the project's name is added")
        ->required()
        ->check(notEmpty);
    addText(command, "-t,--tag", flags->request.registryTag, "The tag in the registry; latest by default");
    command.footer("Example: envctl push lava_maze --registry registry.example.com/my-org");
    command.callback([flags, &action] { action = [flags] { return ship(*flags); }; });
}

} // namespace es::cli
