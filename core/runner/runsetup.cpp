#include "runsetup.h"

#include "privatecopy.h"

#include "core/base/text.h"

namespace es {
namespace {

std::optional<Project> projectWithCode(const Target &target)
{
    const std::optional<Project> project = target.readProject();
    return project && project->hasCode() ? project : std::nullopt;
}

/// A key that is passed although the project shows no need for it is no answer, and is not remembered.
SecretAnswers answersToRemember(const RunOptions &options, const std::vector<SecretNeed> &needs)
{
    SecretAnswers answers = options.secretAnswers;
    answers.removeIf([&](const SecretAnswers::iterator &answer) {
        return answer.value() && std::ranges::find(needs, answer.key(), &SecretNeed::name) == needs.end();
    });
    return answers;
}

std::vector<SecretNeed> undecidedAmong(std::vector<SecretNeed> needs, const SecretAnswers &stored,
                                       const RunOptions &options)
{
    std::erase_if(needs, [&](const SecretNeed &need) {
        return stored.contains(need.name) || options.secretAnswers.contains(need.name)
               || options.variables.contains(need.name);
    });
    for (const QString &name : stored.keys(true)) {
        if (qEnvironmentVariableIsEmpty(qPrintable(name)) && options.secretAnswers.value(name, true)
            && !options.variables.contains(name))
            needs.push_back({name, {}, false});
    }
    return needs;
}

Result<RunSetup> passSecrets(const Project &project, RunOptions &options, Secrets &secrets)
{
    ES_ASSIGN_OR_RETURN(SecretAnswers answers, readSecretAnswers(project.folder));
    const std::vector<SecretNeed> needs = secretNeedsOf(project);
    RunSetup setup{undecidedAmong(needs, answers, options)};
    if (const Result<> kept = rememberSecretAnswers(project.folder, answersToRemember(options, needs)); !kept)
        setup.notes.append("Your answer is not remembered. " + kept.error().summary());
    answers.insert(options.secretAnswers);
    for (const auto &[name, isPassed] : answers.asKeyValueRange()) {
        const QString value = qEnvironmentVariable(qPrintable(name));
        const auto need = std::ranges::find(needs, name, &SecretNeed::name);
        if (options.variables.contains(name))
            continue;
        if (isPassed && !value.isEmpty()) {
            options.variables.insert(name, value);
            secrets.set(name, value.toStdString());
            setup.notes.append(compose("%1 is passed to the project, as you have chosen.", name));
        } else if (!isPassed && need != needs.end()) {
            setup.notes.append(compose("%1 is withheld from the project, as you have chosen, though %2.",
                                       name, need->reason));
        }
    }
    return setup;
}

} // namespace

Result<RunSetup> setUpRun(const Target &target, RunPurpose purpose, RunOptions &options, Secrets &secrets)
{
    const std::optional<Project> project = projectWithCode(target);
    Result<RunSetup> setup = project ? passSecrets(*project, options, secrets) : RunSetup();
    secrets.mask(ownCredentials());
    secrets.mask({{"HF_TOKEN", HubAccess::fromVariables().token}});
    secrets.mask({{"HF_TOKEN", options.hub.token}});
    if (!project || !setup)
        return setup;
    secrets.mask(dotEnvCredentials(project->folder));
    if (purpose != RunPurpose::PlayingByHand && !setup->undecided.empty())
        return Failure(undecidedError(setup->undecided));
    if (purpose == RunPurpose::Sampling && !options.isInPlace)
        options.copy = std::make_shared<PrivateCopy>(project->folder);
    return setup;
}

std::vector<SecretNeed> undecidedSecrets(const Target &target, const RunOptions &options)
{
    const std::optional<Project> project = projectWithCode(target);
    if (!project)
        return {};
    return undecidedAmong(secretNeedsOf(*project),
                          readSecretAnswers(project->folder).value_or(SecretAnswers()), options);
}

QString needSentences(const std::vector<SecretNeed> &needs)
{
    QStringList sentences;
    for (const SecretNeed &need : needs)
        sentences.append(
            need.isSet ? compose("The project may need your %1, since %2.", need.name, need.reason)
                       : compose("You have chosen to pass %1 to the project, but it is not set.", need.name));
    return sentences.join(' ');
}

Error undecidedError(const std::vector<SecretNeed> &needs, const QString &passFlag)
{
    const auto flags = [&](const QString &flag) {
        QStringList words;
        for (const SecretNeed &need : needs)
            words << flag << need.name;
        return words.join(' ');
    };
    return {ErrorCode::Usage, needSentences(needs) + " A grader that lacks its key may score 0 in silence.",
            compose("%1, or withhold it with %2. Your answer is remembered.",
                    std::ranges::any_of(needs, &SecretNeed::isSet) ? "Pass it with " + flags(passFlag)
                                                                   : QString("Set it"),
                    flags("--no-secret"))};
}

} // namespace es
