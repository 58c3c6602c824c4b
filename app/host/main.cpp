#include "servecommand.h"

#include <CLI/CLI.hpp>

namespace {

void declareHost(CLI::App &program, es::cli::Action &action)
{
    const auto flags = std::make_shared<es::cli::ServeFlags>();
    flags->declare(program);
    program.add_flag("--report", flags->reportsToStudio)->group({});
    program.footer("Example: envhost grid_world --port 8000");
    action = [flags] {
        const es::Result<es::ServerOptions> options = flags->options();
        return options ? es::cli::serveNative(*flags, *options) : es::cli::report(options.error());
    };
}

} // namespace

int main(int argc, char **argv)
{
    return es::cli::runProgram(argc, argv, "envhost", "Serves one native OpenEnv environment.", declareHost);
}
