#include "app/host/builtins.h"
#include "app/host/commandline.h"
#include "core/base/files.h"
#include "core/base/platform.h"
#include "widgets/shell/mainwindow.h"
#include "widgets/theme/icons.h"

#include <QApplication>
#include <QCommandLineParser>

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

} // namespace

int main(int argc, char **argv)
{
    using namespace es;

    // Read before there is an application, so that --help works with no display.
    QCommandLineParser parser;
    parser.addOptions({{{"h", "help"}, {}}, {"version", {}}, {"port", {}, "N"}, {"python", {}, "PATH"}});
    const bool parsed = parser.parse(QStringList(argv, argv + argc));
    if (parser.isSet("help")) {
        cli::printResult(
            "Opens the EnvStudio desktop.\n"
            "Usage: envstudio [TARGET or EPISODE] [--port N] [--python PATH]\n\n"
            "  TARGET         A built-in, project, level file, URL, docker:IMAGE or hub:OWNER/NAME\n"
            "  EPISODE        A saved episode's file\n"
            "  --port N       Where the environment is served; 8000 or any free port by default\n"
            "  --python PATH  Run Python projects with this interpreter, and install nothing\n\n"
            "Example: envstudio grid_world");
        return cli::Success;
    }
    if (parser.isSet("version")) {
        cli::printResult("envstudio " ENVSTUDIO_VERSION);
        return cli::Success;
    }
    if (!parsed || parser.positionalArguments().size() > 1)
        return cli::report({ErrorCode::Usage, parsed ? "Only one target can be opened." : parser.errorText(),
                            "See envstudio --help."});
    bool isPort = false;
    const quint16 port = parser.value("port").toUShort(&isPort);
    if (parser.isSet("port") && !isPort)
        return cli::report({ErrorCode::Usage, "--port needs a number from 0 to 65535."});

    cli::silenceQt();
    qInstallMessageHandler(explainMissingDisplay);
    const QApplication application(argc, argv);
    qInstallMessageHandler(nullptr);
    QApplication::setApplicationName("EnvStudio");
    QApplication::setWindowIcon(theme::icon("flag-fill", &theme::Colors::primary));

    Settings settings(Settings::defaultPath());
    ThemeSwitch themes(settings);
    Workspace workspace(settings, builtIns(), isPort ? std::optional(port) : std::nullopt,
                        EpisodeLibrary::defaultFolder());
    const QString python =
        parser.isSet("python") ? parser.value("python") : qEnvironmentVariable("ENVSTUDIO_PYTHON");
    workspace.host().setPython(python.contains('/') ? absolutePath(python) : python);
    ShipSession shipping(workspace);
    MainWindow window(workspace, shipping, themes);
    window.start(parser.positionalArguments().value(0));
    window.show();

    platform::onStopSignal(&window, [&window](platform::StopSignal signal) {
        window.close();
        QApplication::exit(signal == platform::StopSignal::Interrupt ? cli::Interrupted : cli::Success);
    });
    return QApplication::exec();
}
