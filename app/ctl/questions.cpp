#include "questions.h"

#include "app/host/commandline.h"
#include "core/base/platform.h"
#include "core/base/text.h"
#include "core/runner/runsetup.h"

namespace es::cli {

std::optional<bool> askYesOrNo(const QString &question)
{
    if (!platform::standardInputIsTerminal())
        return std::nullopt;
    printProgress(question + " [y/n]");
    const QByteArray answer = platform::readTerminalLine(platform::Echo::Shown).trimmed().toLower();
    if (answer == "y" || answer == "yes")
        return true;
    return answer == "n" || answer == "no" ? std::optional(false) : std::nullopt;
}

void askAboutSecrets(const Target &target, RunOptions &options)
{
    if (!platform::standardInputIsTerminal())
        return;
    for (const SecretNeed &need : undecidedSecrets(target, options)) {
        if (!need.isSet)
            continue;
        const std::optional<bool> passes =
            askYesOrNo(needSentences({need}) + " Pass it to the project? Your answer is remembered.");
        if (!passes)
            return;
        options.secretAnswers.insert(need.name, *passes);
    }
}

Result<SecretAnswers> answersFromFlags(const QStringList &passed, const QStringList &withheld,
                                       const QString &passFlag)
{
    SecretAnswers answers;
    for (const QString &name : passed + withheld) {
        const bool isPassed = passed.contains(name);
        if (!checkVariableName(name))
            return fail(ErrorCode::Usage,
                        compose("%1 takes only a variable's name, since other users can read a command line.",
                                isPassed ? passFlag : "--no-secret"));
        if (isPassed && withheld.contains(name))
            return fail(ErrorCode::Usage, compose("%1 and --no-secret both name %2.", passFlag, name));
        if (isPassed && qEnvironmentVariableIsEmpty(qPrintable(name)))
            return fail(
                ErrorCode::Usage,
                compose("The variable %1 is not set, and %2 takes its value from there.", name, passFlag));
        answers.insert(name, isPassed);
    }
    return answers;
}

} // namespace es::cli
