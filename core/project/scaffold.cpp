#include "scaffold.h"

#include "names.h"

#include "core/base/files.h"
#include "core/base/text.h"

#include <QDir>
#include <QRegularExpression>

namespace es {
namespace {

// The placeholders are identifiers, so that a template is valid as it stands and can be linted.
QString filledIn(const QString &text, const QString &name)
{
    static const QRegularExpression placeholder("template_name|TemplateName|Template Name");
    QString result;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : placeholder.globalMatch(text)) {
        const QString found = match.captured();
        result += text.mid(copied, match.capturedStart() - copied);
        result += found.contains('_') ? name : found.contains(' ') ? displayTitle(name) : classPrefix(name);
        copied = match.capturedEnd();
    }
    return result + text.mid(copied);
}

QString projectFolder(const QString &name, const QString &parentFolder)
{
    return QDir(absolutePath(parentFolder)).filePath(name);
}

} // namespace

Result<> checkNewProject(const QString &name, const QString &parentFolder)
{
    return checkProjectName(name).and_then(
        [&] { return requireEmptyFolder(projectFolder(name, parentFolder)); });
}

Result<QString> createProject(const QString &name, const QString &templateName, const QString &parentFolder)
{
    const QDir templates(":/templates");
    const QStringList available = templates.entryList(QDir::Dirs);
    if (!available.contains(templateName)) {
        return fail(ErrorCode::Usage,
                    templateName.isEmpty() ? QString("No template was named.")
                                           : compose("There is no template \"%1\".", templateName),
                    compose("Use --template %1.", available.join(" or ")));
    }
    if (const Result<> checked = checkNewProject(name, parentFolder); !checked)
        return Failure(checked.error());

    QDir folder(projectFolder(name, parentFolder));
    const bool existed = folder.exists();
    const QDir source(templates.filePath(templateName));
    for (const QString &file : filesBelow(source.path())) {
        const Result<> written = readText(source.filePath(file)).and_then([&](const QString &text) {
            return writeFile(folder.filePath(file), filledIn(text, name).toUtf8());
        });
        if (written)
            continue;
        for (const QString &partial : filesBelow(folder.path()))
            folder.remove(partial);
        if (!existed)
            QDir().rmdir(folder.path());
        return Failure(written.error());
    }
    return folder.path();
}

} // namespace es
