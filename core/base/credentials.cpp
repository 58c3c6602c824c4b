#include "credentials.h"

#include "files.h"
#include "tokens.h"

#include <QDir>
#include <QRegularExpression>
#include <QUrl>

namespace es {
namespace {

QRegularExpression anyCase(const char *pattern)
{
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

/// Letters and digits in no order, as generated keys have them and names of models do not.
bool looksGenerated(const QString &value)
{
    static const QRegularExpression pattern(R"(\A(?=[\w+=-]{20,}\z)(?:.*?(?:[A-Za-z]\d|\d[A-Za-z])){5})");
    return value.contains(pattern);
}

void addDotEnvCredentials(const QString &path, Variables &found)
{
    static const QRegularExpression assignment(
        R"re(^[ \t]*(?:export[ \t]+)?([A-Za-z_]\w*)[ \t]*=[ \t]*(?|"([^"]*)"|'([^']*)'|(.*?)[ \t]*(?:[ \t]#.*)?$))re",
        QRegularExpression::MultilineOption);
    const QString text = skimText(path);
    for (const QRegularExpressionMatch &match : assignment.globalMatch(text)) {
        const QString value = match.captured(2);
        if (!isCredential(match.captured(1), value) && !looksGenerated(value))
            continue;
        // Files for several stages give one name several values.
        QString name = match.captured(1);
        for (int number = 2; found.value(name, value) != value; ++number)
            name = match.captured(1) + '_' + QString::number(number);
        found.insert(name, value);
    }
}

} // namespace

bool isCredential(const QString &name, const QString &value)
{
    static const QRegularExpression password = anyCase(R"((PASSWORD|PASSWD|PASSPHRASE|_PWD|_PW|_PASS)\d*\z)");
    static const QRegularExpression telltale = anyCase(
        R"((TOKEN|SECRETS?|PASSWORD|PASSWD|APIKEY|ACCESSKEY|CONNECTION_?STRING)\d*(_|\z))"
        R"(|(\A|_)(KEYS?|CREDENTIALS?|CREDS|AUTH|AUTHORIZATION|PAT|COOKIES?|BEARER|JWT|DSN|WEBHOOK)\d*(_|\z))");
    static const QRegularExpression aboutOne = anyCase(
        R"(_(FILE|PATH|DIR|NAME|TYPE|MODE|METHOD|PREFIX|FIELD|COLUMN|ENDPOINT|HOST|(?<!WEBHOOK_)UR[LI])\z)"
        R"(|(\A|_)(CACHE|SORT|PRIMARY|FOREIGN|PARTITION|ROUTING|OBJECT)_KEY\z)");
    static const QRegularExpression setting = anyCase(R"(\A(-?[\d.]{1,7}|true|false|yes|no|on|off)\z)");
    if (value.isEmpty())
        return false;
    return name.contains(password)
           || (name.contains(telltale) && !name.contains(aboutOne) && !value.contains(setting))
           || !urlPasswordIn(value).isEmpty() || !tokenKindIn(value).isEmpty();
}

bool isForPackageSources(const QString &name)
{
    static const QRegularExpression names =
        anyCase(R"(\A(PIP_|UV_(?!PUBLISH)|POETRY_HTTP_BASIC_|GIT_CONFIG_|SSH_AUTH_SOCK\z))");
    return name.contains(names);
}

Variables ownCredentials()
{
    const QProcessEnvironment own = QProcessEnvironment::systemEnvironment();
    Variables found;
    for (const QString &name : own.keys()) {
        if (isCredential(name, own.value(name)))
            found.insert(name, own.value(name));
    }
    return found;
}

Variables dotEnvCredentials(const QString &folder)
{
    static const QRegularExpression sample = anyCase("example|sample|template|dist");
    Variables found;
    const auto readFolder = [&](const QDir &each) {
        for (const QString &name :
             each.entryList({".env", ".env.*", "*.env", ".envrc"}, QDir::Files | QDir::Hidden, QDir::Name)) {
            if (!name.contains(sample))
                addDotEnvCredentials(each.filePath(name), found);
        }
    };
    QDir above(folder);
    readFolder(above);
    readFolder(QDir(above.filePath("server")));
    while (above.cdUp())
        addDotEnvCredentials(above.filePath(".env"), found);
    return found;
}

Variables distinctiveValuesOf(const Variables &credentials)
{
    Variables values;
    for (const auto &[name, whole] : credentials.asKeyValueRange()) {
        const QString value = whole.trimmed();
        const QString password = urlPasswordIn(value);
        const bool isPath = value.startsWith('/') && QFileInfo::exists(value);
        if (password.isEmpty() ? isDistinctive(value) && !isPath : !tokenKindIn(value).isEmpty())
            values.insert(name, value);
        const QString decoded = QUrl::fromPercentEncoding(password.toUtf8());
        if (isDistinctive(decoded))
            values.insert(name + "_PASSWORD", decoded);
        if (isDistinctive(decoded) && !spellingsOf(decoded).contains(password))
            values.insert(name + "_PASSWORD_ENCODED", password);
    }
    return values;
}

QProcessEnvironment inheritedVariables(InheritedCredentials inherited)
{
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    if (inherited == InheritedCredentials::All)
        return variables;
    for (const QString &name : ownCredentials().keys()) {
        if (name.endsWith("_proxy", Qt::CaseInsensitive) || name.startsWith("GIT_CONFIG_KEY_")
            || (inherited == InheritedCredentials::OfPackageSources && isForPackageSources(name)))
            continue;
        variables.remove(name);
        // Git refuses to run if one of the settings that GIT_CONFIG_COUNT announces is missing.
        if (name.startsWith("GIT_CONFIG_"))
            variables.remove("GIT_CONFIG_COUNT");
    }
    return variables;
}

} // namespace es
