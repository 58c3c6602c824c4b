#include "trainer.h"

#include "parameterfields.h"
#include "targetfields.h"

#include "core/base/files.h"
#include "core/base/installation.h"

namespace es {

Fields fieldsOf(TrainerRequest &request)
{
    using enum ParameterField::Kind;
    const ParameterTable table{
        {"-n,--episodes", "episodes", Integer, "How many tasks to train on, or seeds: 1000 by default"},
        {"--seed", "seed", Integer, "The first task's seed. Each later task takes the next seed"},
        {"--max-steps", "max_steps", Integer, "Cut an episode off after this many steps"},
        {"--reset", "reset", Object, "Arguments for each reset"},
        {"--prompt", "prompt", Text, "The model's system prompt"},
        {"--show-rewards", "show_rewards", SwitchOn, "Let the model see each reward"}};
    return Fields{secretVariablesRule(request.secrets), targetField(request, anyTargetHelp),
                  textField("-o,--output", request.outputFolder, "The folder for the script and its files")
                      .ofType("DIR")
                      .required(),
                  switchField("--overwrite", request.overwrites, "Replace files of the same names")}
           + taskParameterFields(request.parameters) + bindParameters(table, request.parameters)
           + connectionFields(request) + Fields{targetRule(request)};
}

TrainerPlan TrainerRequest::plan() const
{
    TargetSpec served = *this;
    TargetSpec defaults;
    const Command serve = commandOf("serve", Fields{targetField(served, {})} + variableFields(served),
                                    Fields{targetField(defaults, {})} + variableFields(defaults));
    return {*this, parameters, absolutePath(outputFolder), overwrites,
            QStringList(ownProgram("envctl")) + serve.arguments};
}

} // namespace es
