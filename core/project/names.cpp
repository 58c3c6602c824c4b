#include "names.h"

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

QString suggestedName(const QString &name)
{
    static const QRegularExpression accents("\\p{M}");
    static const QRegularExpression separators("[^A-Za-z0-9]+");
    const QString plain = name.section('/', -1, -1, QString::SectionSkipEmpty)
                              .normalized(QString::NormalizationForm_KD)
                              .remove(accents);
    const QString joined =
        plain.split(separators, Qt::SkipEmptyParts).join('_').toLower().left(longestName - 4);
    if (joined.isEmpty())
        return "my_maze";
    if (joined[0].isDigit())
        return "env_" + joined;
    return isPythonKeyword(joined) ? joined + "_env" : joined;
}

QStringList capitalisedWords(const QString &name)
{
    QStringList words = name.toLower().split('_', Qt::SkipEmptyParts);
    for (QString &word : words)
        word[0] = word[0].toUpper();
    return words;
}

} // namespace

Result<> checkProjectName(const QString &name)
{
    static const QRegularExpression allowed(R"(\A[A-Za-z0-9_]+\z)");
    const auto refused = [&](const QString &reason) {
        return fail(ErrorCode::Usage, reason, compose("Try %1.", suggestedName(name)));
    };
    if (name.isEmpty())
        return refused("The project needs a name.");
    if (name.contains('/'))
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

QString classPrefix(const QString &name)
{
    return capitalisedWords(name.endsWith("_env") ? name.chopped(4) : name).join(QString());
}

QString displayTitle(const QString &name)
{
    return capitalisedWords(name).join(' ');
}

} // namespace es
