#include "app/host/builtins.h"
#include "app/host/commandline.h"
#include "core/base/files.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "widgets/shell/mainwindow.h"
#include "widgets/views/viewexport.h"

#include <QApplication>
#include <QFileInfo>
#include <QFontDatabase>
#include <QIcon>
#include <QTimer>

#include <CLI/CLI.hpp>

namespace {

/// Qt aborts when it cannot open a display, with advice to reinstall the program.
void explainMissingDisplay(QtMsgType type, const QMessageLogContext & /*context*/, const QString &message)
{
    if (type == QtWarningMsg && !qEnvironmentVariableIsEmpty("DISPLAY"))
        es::cli::printProgress(message);
    if (type == QtFatalMsg) {
        std::_Exit(es::cli::report({es::ErrorCode::Unavailable, "There is no display to open a window on.",
                                    "envctl plays, serves and ships from a terminal. Try: envctl --help"}));
    }
}

/// The portable installation brings its own fonts. The variable is set only while fontconfig reads it, since
/// the programs that we start have a fontconfig of their own.
std::unique_ptr<QApplication> startApplication(int &argc, char **argv)
{
    constexpr const char *variable = "FONTCONFIG_FILE";
    const QFileInfo fonts(QFileInfo(QFile::decodeName(argv[0])).path() + "/../share/envstudio/fonts.conf");
    const bool bringsFonts = !qEnvironmentVariableIsSet(variable) && fonts.exists();
    if (bringsFonts)
        qputenv(variable, QFile::encodeName(fonts.canonicalFilePath()));
    auto application = std::make_unique<QApplication>(argc, argv);
    if (bringsFonts) {
        QFontDatabase::families();
        qunsetenv(variable);
    }
    return application;
}

int savePicture(const QString &episodePath, const QString &path)
{
    using namespace es;
    const Result<SharedEpisode> episode = Episode::open(episodePath);
    if (!episode || (*episode)->isEmpty())
        return cli::report(episode
                               ? Error{ErrorCode::InvalidInput, "The episode has no turn.", {}, episodePath}
                               : episode.error());
    const Json looks = Project::open((*episode)->header().target).value_or(Project()).looks;
    TaskSlot saving(qApp);
    QTimer::singleShot(0, [&] {
        saving.start(saveLastTurn({*episode, looks, {}, {800, 600}}, path), [](const Result<> &saved) {
            QApplication::exit(saved ? cli::Success : cli::report(saved.error()));
        });
    });
    return QApplication::exec();
}

} // namespace

int main(int argc, char **argv)
{
    using namespace es;

    std::string target;
    std::string picture;
    std::optional<quint16> port;
    bool asksForTrust = false;
    std::string python = qEnvironmentVariable("ENVSTUDIO_PYTHON").toStdString();
    CLI::App command("Opens the EnvStudio desktop.", "envstudio");
    command.add_option("TARGET", target,
                       "A built-in, project, level file, URL, docker:IMAGE, hub:OWNER/NAME, "
                       "gym:ID, reasoning-gym:NAME or saved episode");
    command.add_option("--port", port, "Where the environment is served; 8000 or any free port by default")
        ->check(CLI::Range(0, 65535).description(""));
    command.add_option("--python", python, "Run Python projects with this interpreter, and install nothing")
        ->type_name("PATH");
    command.add_option("--png", picture, "Save a picture of a saved episode's last turn, and open no window")
        ->type_name("FILE");
    command.add_flag("--ask-trust", asksForTrust,
                     "Run none of the project's code until it is trusted in the window");
    command.footer("Example: envstudio grid_world");
    // Before there is an application, so that --help works with no display.
    if (const std::optional<int> code = cli::readCommandLine(command, argc, argv))
        return *code;

    cli::silenceQt();
    qInstallMessageHandler(explainMissingDisplay);
    const std::unique_ptr<QApplication> application = startApplication(argc, argv);
    qInstallMessageHandler(nullptr);
    QApplication::setApplicationName("EnvStudio");
    QApplication::setWindowIcon(QIcon(":/logo/org.envstudio.EnvStudio.svg"));
    QApplication::setDesktopFileName("org.envstudio.EnvStudio");

    Settings settings(Settings::defaultPath());
    ThemeSwitch themes(settings);
    if (!picture.empty())
        return savePicture(toQString(target), toQString(picture));
    Studio studio(settings, builtIns(), port, EpisodeLibrary::defaultFolder());
    studio.openTarget.host().setPython(
        python.find('/') == std::string::npos ? toQString(python) : absolutePath(toQString(python)));
    MainWindow window(studio, themes);
    window.start(toQString(target), asksForTrust);
    window.show();

    platform::onStopSignal(&window, [&window](platform::StopSignal signal) {
        window.close();
        QApplication::exit(signal == platform::StopSignal::Interrupt ? cli::Interrupted : cli::Success);
    });
    return QApplication::exec();
}
