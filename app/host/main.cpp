#include "serveapp.h"
#include "servecommand.h"

#include <CLI/CLI.hpp>

namespace {

void declareHost(CLI::App &program, es::cli::Action &action)
{
    const auto flags = std::make_shared<es::cli::ServeFlags>();
    flags->declare(program);
    program.add_flag("--report", flags->reportsToStudio)->group({});
    // Only the Dockerfile that Ship writes for a Python project uses these two.
    const auto app = std::make_shared<std::string>();
    const auto launcher = std::make_shared<std::string>();
    program.add_option("--app", *app)
        ->group({})
        ->needs(program.add_option("--launcher", *launcher)->group({}));
    program.footer("Example: envhost grid_world --port 8000");
    action = [flags, app, launcher] {
        const es::Result<es::ServerOptions> options = flags->options();
        if (!options)
            return es::cli::report(options.error());
        return app->empty() ? es::cli::serveNative(*flags, *options)
                            : es::cli::serveApp(QString::fromStdString(*app),
                                                QString::fromStdString(*launcher), *flags, *options);
    };
}

} // namespace

int main(int argc, char **argv)
{
    return es::cli::runProgram(argc, argv, "envhost", "Serves one native OpenEnv environment.", declareHost);
}
