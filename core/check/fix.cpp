#include "fix.h"

#include "core/base/text.h"
#include "core/edit/textfile.h"
#include "core/project/project.h"

#include <QFileInfo>

#include <dtl/dtl.hpp>

namespace es {
namespace {

struct EditedFile
{
    TextFile file;
    QString before;
    QString after;
};

Result<EditedFile> workOut(const Fix::Edit &edit)
{
    ES_ASSIGN_OR_RETURN(const TextFile file,
                        QFileInfo::exists(edit.path) ? TextFile::read(edit.path) : TextFile());
    const QString before = withPlainLineEnds(file.text);
    return edit.change(before).map([&](const QString &after) { return EditedFile{file, before, after}; });
}

/// The changed lines, with two lines of context around each.
QStringList changedLines(const QString &before, const QString &after)
{
    constexpr qsizetype context = 2;
    const QStringList old = before.split('\n');
    const QStringList now = after.split('\n');
    dtl::Diff<QString> diff({old.begin(), old.end()}, {now.begin(), now.end()});
    diff.compose();
    QStringList all;
    for (const auto &[line, edit] : diff.getSes().getSequence())
        all.append((edit.type == dtl::SES_ADD ? "+ " : edit.type == dtl::SES_DELETE ? "- " : "  ") + line);
    QStringList shown;
    for (qsizetype index = 0; index < all.size(); ++index) {
        const QStringList around = all.mid(index - context, 2 * context + 1);
        if (std::ranges::any_of(around, [](const QString &line) { return !line.startsWith(' '); }))
            shown.append(all[index]);
    }
    return shown.isEmpty() ? QStringList("  No line changes.") : shown;
}

Task<QString> runFixCommand(Command command)
{
    ChildProcess process(command, nullptr, ChildProcess::Lifetime::WholeGroup);
    ES_TRY_VALUE(const ProcessExit exit, process.wait());
    const QString said = QStringList(exit.output + exit.errors).join('\n');
    if (!exit.succeeded())
        co_return fail(ErrorCode::Failed, compose("%1 has failed.", command.line()), said);
    co_return compose("$ %1\n%2", command.line(), said);
}

/// A file may have been edited in both encodings, so valid lines stay. Windows-1252 is Latin-1 with ’ and €.
Result<QString> withUtf8LinesKept(const QString &text)
{
    QStringList lines = text.split('\n');
    for (QString &line : lines)
        line = decodeText(line.toLatin1(), {}).value_or(QStringDecoder("windows-1252")(line.toLatin1()));
    return lines.join('\n');
}

} // namespace

std::optional<Fix> encodingFixFor(const Error &error)
{
    if (error.code != ErrorCode::NotUtf8)
        return std::nullopt;
    const QString named = error.place.section(':', 0, -2);
    const QString folder = QFileInfo(named).path();
    QStringList paths{named, Project::findManifest(folder), Project::findLevel(folder),
                      Project::findOpenAppFile(folder)};
    paths.removeDuplicates();
    Fix fix;
    QStringList names;
    for (const QString &path : std::as_const(paths)) {
        if (const Result<TextFile> file = TextFile::read(path);
            file && file->encoding == QStringConverter::Latin1) {
            fix.edits.push_back({path, withUtf8LinesKept, true});
            names.append(QFileInfo(path).fileName());
        }
    }
    fix.title = compose("Convert %1 from Latin-1 to UTF-8", names.join(" and "));
    return names.isEmpty() ? std::nullopt : std::optional(fix);
}

Task<QString> previewFix(Fix fix)
{
    if (fix.command) {
        fix.command->arguments.append("--dry-run");
        ES_RETURN(runFixCommand(*fix.command));
    }
    QStringList parts;
    for (const Fix::Edit &edit : fix.edits) {
        ES_TRY_VALUE(const EditedFile edited, workOut(edit));
        const QString before = edit.savesAsUtf8 ? decodeLossily(edited.before.toLatin1()) : edited.before;
        parts.append(QFileInfo(edit.path).fileName() + '\n' + changedLines(before, edited.after).join('\n'));
    }
    co_return parts.join("\n\n");
}

Task<> applyFix(Fix fix)
{
    if (fix.command)
        ES_TRY(runFixCommand(*fix.command));
    for (const Fix::Edit &edit : fix.edits) {
        ES_TRY_VALUE(EditedFile edited, workOut(edit));
        const QString lineEnd = edited.file.lineEnd();
        edited.file.text = edited.after.replace('\n', lineEnd);
        if (edit.savesAsUtf8)
            edited.file = {edited.file.text};
        ES_TRY(edited.file.write(edit.path));
    }
    co_return {};
}

} // namespace es
