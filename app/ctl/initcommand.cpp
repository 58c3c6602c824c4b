#include "commands.h"

#include "core/base/text.h"
#include "core/project/scaffold.h"

#include <CLI/CLI.hpp>

namespace es::cli {
namespace {

struct InitFlags
{
    std::string name;
    std::string templateName;
    std::string parentFolder = ".";
};

int init(const InitFlags &flags)
{
    const Result<QString> folder = createProject(
        toQString(flags.name), toQString(flags.templateName).toLower(), toQString(flags.parentFolder));
    if (!folder)
        return report(folder.error());
    printResult(*folder);
    printProgress(compose("Edit its level.yaml, then play it with: envstudio %1", shellQuoted(*folder)));
    return Success;
}

} // namespace

void declareInit(CLI::App &command, Action &action)
{
    const auto flags = std::make_shared<InitFlags>();
    command.add_option("NAME", flags->name, "Letters, digits and underscores")->required();
    command.add_option("--template", flags->templateName, "The kind of project; this release has grid");
    command.add_option("-o,--output-dir", flags->parentFolder, "Where to create the folder NAME")
        ->capture_default_str();
    command.footer("Example: envctl init lava_maze --template grid");
    command.callback([flags, &action] { action = [flags] { return init(*flags); }; });
}

} // namespace es::cli
