#include "secretanswers.h"

#include "folderidentity.h"

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QDir>

namespace es {
namespace {

QString answersPath(const QString &projectFolder)
{
    return compose("%1/%2.json", dataFolder("answers"),
                   shortHash(QDir(projectFolder).canonicalPath().toUtf8()));
}

Result<> writeAnswers(const QString &projectFolder, const SecretAnswers &answers)
{
    Json passes = Json::object();
    for (const auto &[name, isPassed] : answers.asKeyValueRange())
        passes[name.toStdString()] = isPassed;
    const Json content{{"envstudio", "answers"},
                       {"format_version", secretAnswersFormatVersion},
                       {"project", projectFolder.toStdString()},
                       {"identity", folderIdentity(projectFolder).toStdString()},
                       {"passes", passes}};
    return writeFile(answersPath(projectFolder), jsonText(content, 1).toUtf8() + '\n');
}

} // namespace

Result<SecretAnswers> readSecretAnswers(const QString &projectFolder)
{
    const QString path = answersPath(projectFolder);
    // If the file cannot be read, the user is only asked again.
    const Json stored = parseJson(readText(path).value_or(QString())).value_or(nullptr);
    if (const Json &version = member(stored, "format_version");
        version.is_number() && version > secretAnswersFormatVersion)
        return newerFormat("The file of your answers about secrets", jsonText(version),
                           secretAnswersFormatVersion, path);
    SecretAnswers answers;
    const QString identity = textOf(member(stored, "identity"));
    if (!isSameFolder(projectFolder, identity))
        return answers;
    for (const auto &answer : member(stored, "passes").items()) {
        if (answer.value().is_boolean())
            answers.insert(toQString(answer.key()), answer.value().get<bool>());
    }
    if (identity != folderIdentity(projectFolder))
        std::ignore = writeAnswers(projectFolder, answers);
    return answers;
}

Result<> rememberSecretAnswers(const QString &projectFolder, const SecretAnswers &answers)
{
    ES_ASSIGN_OR_RETURN(const SecretAnswers before, readSecretAnswers(projectFolder));
    SecretAnswers all = before;
    all.insert(answers);
    return all == before ? Result<>() : writeAnswers(projectFolder, all);
}

} // namespace es
