#include "names.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

constexpr qsizetype longestName = 64;

bool isPythonKeyword(const QString &word)
{
    static const QStringList keywords =
        QString(
            "False None True and as assert async await break class continue def del elif else except finally "
            "for from global if import in is lambda nonlocal not or pass raise return try while with yield")
            .split(' ');
    return keywords.contains(word);
}

QString suggestedName(const QString &name, const QString &noun)
{
    static const QRegularExpression accents("\\p{M}");
    static const QRegularExpression separators("[^A-Za-z0-9]+");
    const QString plain = name.section('/', -1, -1, QString::SectionSkipEmpty)
                              .normalized(QString::NormalizationForm_KD)
                              .remove(accents);
    const QString joined =
        plain.split(separators, Qt::SkipEmptyParts).join('_').toLower().left(longestName - noun.size() - 1);
    if (joined.isEmpty())
        return "my_" + noun;
    if (joined[0].isDigit())
        return noun + '_' + joined;
    return isPythonKeyword(joined) ? joined + '_' + noun : joined;
}

QStringList capitalisedWords(const QString &name)
{
    QStringList words = name.toLower().split('_', Qt::SkipEmptyParts);
    for (QString &word : words)
        word[0] = word[0].toUpper();
    return words;
}

Result<> checkIdentifier(const QString &name, const QString &noun)
{
    static const QRegularExpression allowed(R"(\A[A-Za-z0-9_]+\z)");
    const auto refused = [&](const QString &reason) {
        return fail(ErrorCode::Usage, reason, compose("Try %1.", suggestedName(name, noun)));
    };
    if (name.isEmpty())
        return refused(noun == "env" ? "The project needs a name." : "It needs a name.");
    if (name.contains('/') && noun == "env")
        return refused("A name cannot be a path; the folder is chosen separately.");
    if (!allowed.match(name).hasMatch())
        return refused("A name may hold only ASCII letters, digits and underscores.");
    if (!name[0].isLetter())
        return refused("A name must start with a letter.");
    if (isPythonKeyword(name))
        return refused(compose("\"%1\" is a Python keyword.", name));
    if (name.size() > longestName)
        return refused(compose("A name may have at most %1 characters.", longestName));
    return {};
}

} // namespace

Result<> checkProjectName(const QString &name)
{
    return checkIdentifier(name, "env");
}

Result<> checkPackageName(const QString &name)
{
    if (!readText(":/templates/taken-names.txt").value().simplified().split(' ').contains(name))
        return {};
    return fail(ErrorCode::Usage, compose("Python has a module named \"%1\" already.", name),
                compose("Try %1_env.", name));
}

Result<> checkFieldName(const QString &name)
{
    static const QStringList taken =
        QString("Annotated Config Field Literal bool construct copy dict done float from_orm int json "
                "list metadata parse_file parse_obj parse_raw reward schema schema_json self str tool "
                "tool_name validate")
            .split(' ');
    if (taken.contains(name) || name.startsWith("model_")) {
        return fail(ErrorCode::Usage, "OpenEnv's models use this name themselves.",
                    QStringList{"done", "reward", "metadata"}.contains(name)
                        ? QString("It is there already, so leave it out.")
                        : compose("Try my_%1.", name));
    }
    return checkIdentifier(name, "field");
}

QString classPrefix(const QString &name)
{
    return capitalisedWords(name.endsWith("_env") ? name.chopped(4) : name).join(QString());
}

QString displayTitle(const QString &name)
{
    return capitalisedWords(name).join(' ');
}

} // namespace es
