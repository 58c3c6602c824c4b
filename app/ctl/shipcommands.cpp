#include "commands.h"
#include "hubflags.h"
#include "options.h"
#include "questions.h"
#include "shipoutput.h"
#include "targetrun.h"

#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/project/repoid.h"

#include <QFileInfo>

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct ShipFlags
{
    ShipRequest request{.folder = "."};
    TrialChoices choices;
    QStringList localSecrets;
    QStringList withheld;
    QString stageFolder;
    HubFlags hub;
    SettingFlags settings;
};

void addSharedOptions(CLI::App &command, ShipFlags &flags)
{
    ShipRequest &request = flags.request;
    addText(command, "DIR", request.folder, "The project; the current folder by default")
        ->excludes(addText(command, "-d,--directory", request.folder, "The same as DIR"));
    addText(command, "-b,--base-image", request.baseImage,
            "The base of every stage, instead of the Dockerfile's");
    addText(command, "--builder-image", request.builderImage, "The base of the first stage alone");
    addTexts(command, "--build-arg", request.buildArguments, "For the Dockerfile")->type_name("KEY=VALUE");
    command.add_flag("--no-cache", request.noCache, "Build every step anew");
    command.add_flag_callback(
        "--no-verify", [&request] { request.verify = false; },
        "Do not check the project or play the image here first");
    command.add_flag("--allow-failures", request.allowsFailures, "Go on whatever Check finds");
    addText(command, "--python", flags.choices.python,
            "Check a Python project with this interpreter, and install nothing")
        ->envname("ENVSTUDIO_PYTHON")
        ->type_name("PATH");
    addTexts(command, "--local-secret", flags.localSecrets,
             "Pass our own variable of that name to the project on this machine alone")
        ->type_name("KEY");
    addTexts(command, "--no-secret", flags.withheld,
             "Withhold that variable of ours from a project that may need it")
        ->type_name("KEY");
    command.add_flag("--in-place", flags.choices.isInPlace,
                     "Check in the project's own folder, and not on a private copy");
    addText(command, "--platform", request.platform,
            "Such as linux/arm64; linux/amd64 for a registry, and otherwise this machine's");
    command.add_flag("--dry-run", request.isDryRun, "Print the plan, and stop");
    addText(command, "--exclude", request.excludeFile, "A file of patterns for further files to leave out")
        ->type_name("FILE");
    addTexts(command, "--include", request.included, "Take a file that the plan leaves out")
        ->type_name("FILE");
    addTexts(command, "--allow-token", request.allowedTokens,
             "Take a file although it holds a token, or cannot be searched")
        ->type_name("FILE");
    command
        .add_flag_callback(
            "--interface", [&request] { request.hasInterface = true; }, "Serve /web; the default for a Space")
        ->excludes(command.add_flag_callback(
            "--no-interface", [&request] { request.hasInterface = false; }, "Do not serve /web"));
}

Result<TrialChoices> choicesFor(const ShipRequest &request, const ShipFlags &flags)
{
    return answersFromFlags(flags.localSecrets, flags.withheld, "--local-secret")
        .map([&](const SecretAnswers &answers) {
            RunOptions options{.variables = request.space.settings.variables, .secretAnswers = answers};
            for (const auto &[name, value] : request.space.settings.secrets.asKeyValueRange()) {
                options.variables.insert(name, value);
                // Whoever gives the Space their own key has passed it to the project.
                if (value == qEnvironmentVariable(qPrintable(name)) && !answers.contains(name))
                    options.secretAnswers.insert(name, true);
            }
            if (request.verify && !request.isDryRun)
                askAboutSecrets({Target::Kind::Project, absolutePath(request.folder)}, options);
            TrialChoices choices = flags.choices;
            choices.secrets = secretsFromVariables();
            choices.secretAnswers = options.secretAnswers;
            return choices;
        });
}

int runJob(const ShipRequest &request, const ShipFlags &flags)
{
    const Result<TrialChoices> choices = choicesFor(request, flags);
    if (!choices)
        return report(choices.error());
    ShipJob job(request, *choices);
    followShipping(job);
    if (platform::standardInputIsTerminal())
        job.setAsking(ShipJob::Asking::AboutOverwriting);
    const auto answer = [&job] {
        if (!job.question().isEmpty())
            askYesOrNo(job.question() + " Go on?") == true ? job.approve() : job.cancel();
    };
    QObject::connect(&job, &Job::progressed, &job, answer, Qt::QueuedConnection);
    awaitJob(job);

    if (!job.outcome())
        return report(job.outcome().error());
    if (!request.isDryRun)
        printShipped(job);
    return Success;
}

int buildImage(const ShipFlags &flags)
{
    if (flags.stageFolder.isEmpty())
        return runJob(flags.request, flags);
    const QString folder = absolutePath(flags.stageFolder);
    const auto staged =
        ShipPlan::make(flags.request).and_then([&](const ShipPlan &plan) { return plan.stage(folder); });
    if (!staged)
        return report(staged.error());
    printResult(folder);
    return Success;
}

int pushProject(const ShipFlags &flags)
{
    const Result<SpaceSettings> settings = flags.settings.settings();
    if (!settings)
        return report(settings.error());
    ShipRequest request = flags.request;
    request.destination = request.registry.isEmpty() ? Destination::Space : Destination::Registry;
    request.space.settings = *settings;
    request.hub = flags.hub.access();
    // OpenEnv's manual has "push OWNER/NAME --create-pr". Elsewhere a mistyped folder must not become a
    // Space.
    if (request.space.opensPullRequest && request.space.id.isEmpty() && !QFileInfo::exists(request.folder)
        && parseSpaceId(request.folder))
        request.space.id = std::exchange(request.folder, ".");
    return runJob(request, flags);
}

} // namespace

void declareBuild(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<ShipFlags>();
    addSharedOptions(command, *flags);
    addText(command, "-t,--tag", flags->request.image, "The image's name; openenv-<folder> by default");
    addText(command, "-c,--context", flags->request.context,
            "The folder to take further files from; DIR by default");
    addText(command, "-f,--dockerfile", flags->request.dockerfile, "Instead of DIR/Dockerfile");
    addText(command, "--stage", flags->stageFolder, "Only write the build context, into this new folder")
        ->excludes("--dry-run");
    command.footer("Example: envctl build lava_maze --tag lava_maze:v1");
    command.callback([flags, &action] { action = [flags] { return buildImage(*flags); }; });
}

void declarePush(CLI::App &command, Action &action)
{
    constexpr int mostSpaces = 100;
    const auto flags = std::make_shared<ShipFlags>();
    SpaceRequest &space = flags->request.space;
    // An unset variable in a script must not send the project somewhere else.
    const auto notEmpty = [](const std::string &value) {
        return toQString(value).trimmed().isEmpty() ? "it is empty" : std::string();
    };
    addSharedOptions(command, *flags);
    addText(command, "-r,--repo-id", space.id,
            "The Space, as OWNER/NAME or NAME; the project's name by default")
        ->check(notEmpty);
    flags->settings.declare(command, "-e,--env-var,--env", "--secret");
    command.add_option("-n,--count", space.count, "Ship to this many Spaces, numbered from -1")
        ->check(CLI::Range(1, mostSpaces));
    command.add_flag("--create-pr", space.opensPullRequest, "Open a pull request instead");
    command.add_flag("--overwrite", space.overwrites,
                     "Replace files of the Space that this project has not shipped");
    command.add_flag("--prune", space.prunes, "Remove every file of the Space that is not sent");
    addTexts(command, "--delete", space.deleted, "Remove those of them that match")->type_name("GLOB");
    command.add_option("--app-port", space.port, "Where the app listens, if the project's files mislead")
        ->check(CLI::Range(1, 65535));
    command.add_flag_callback(
        "--no-wait", [&space] { space.waits = false; }, "Do not wait for the Space to build, or play it");
    flags->hub.declare(command);
    addText(command, "--registry", flags->request.registry,
            "Push an image instead, such as to registry.example.com/my-org; the project's name is added")
        ->check(notEmpty);
    addText(command, "-t,--tag", flags->request.tag, "The image's tag; latest by default");
    command.footer("Example: envctl push lava_maze --repo-id my-org/lava-maze");
    command.callback([flags, &action] { action = [flags] { return pushProject(*flags); }; });
}

} // namespace es::cli
