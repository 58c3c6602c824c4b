#include "fix.h"

#include "core/base/text.h"
#include "core/edit/textfile.h"

#include <QFileInfo>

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
    const Result<TextFile> file = QFileInfo::exists(edit.path) ? TextFile::read(edit.path) : TextFile();
    return file.and_then([&](const TextFile &read) {
        const QString before = withPlainLineEnds(read.text);
        return edit.change(before).map([&](const QString &after) { return EditedFile{read, before, after}; });
    });
}

/// With two lines of context. A fix changes a few lines that lie close together.
QStringList changedLines(const QString &before, const QString &after)
{
    constexpr qsizetype context = 2;
    QStringList old = before.split('\n');
    QStringList now = after.split('\n');
    QStringList lines;
    qsizetype first = -1;
    qsizetype last = -1;
    while (!old.isEmpty() || !now.isEmpty()) {
        if (!old.isEmpty() && !now.isEmpty() && old.first() == now.first()) {
            lines.append("  " + old.takeFirst());
            now.removeFirst();
            continue;
        }
        const bool isRemoved = !old.isEmpty() && !now.contains(old.first());
        lines.append(isRemoved ? "- " + old.takeFirst() : "+ " + now.takeFirst());
        last = lines.size() - 1;
        first = first < 0 ? last : first;
    }
    const qsizetype from = std::max<qsizetype>(0, first - context);
    return first < 0 ? QStringList("  No line changes.") : lines.mid(from, last + context + 1 - from);
}

void runFixCommand(const Command &command, QObject *context, const Callback<QString> &done)
{
    auto *process = new ChildProcess(command, context, ChildProcess::Lifetime::WholeGroup);
    QObject::connect(process, &ChildProcess::finished, context, [=](const ProcessExit &exit) {
        process->deleteLater();
        const QString said = QStringList(exit.output + exit.errors).join('\n');
        if (exit.succeeded())
            done(compose("$ %1\n%2", command.line(), said));
        else
            done(fail(ErrorCode::Failed, compose("%1 has failed.", command.line()), said));
    });
}

} // namespace

void Fix::preview(QObject *context, const Callback<QString> &done) const
{
    if (command) {
        Command dryRun = *command;
        dryRun.arguments.append("--dry-run");
        return runFixCommand(dryRun, context, done);
    }
    QStringList parts;
    for (const Edit &edit : edits) {
        const Result<EditedFile> edited = workOut(edit);
        if (!edited)
            return done(Failure(edited.error()));
        parts.append(compose("%1\n%2", QFileInfo(edit.path).fileName(),
                             changedLines(edited->before, edited->after).join('\n')));
    }
    done(parts.join("\n\n"));
}

void Fix::apply(QObject *context, const Callback<> &done) const
{
    if (command)
        return runFixCommand(*command, context,
                             [done](const Result<QString> &ran) { done(ran.map([](const QString &) {})); });
    for (const Edit &edit : edits) {
        const Result<> written = workOut(edit).and_then([&](EditedFile edited) {
            const QString lineEnd = edited.file.lineEnd();
            edited.file.text = edited.after.replace('\n', lineEnd);
            return edited.file.write(edit.path);
        });
        if (!written)
            return done(written);
    }
    done({});
}

} // namespace es
