#include "shipoutput.h"

#include "app/host/commandline.h"
#include "core/base/text.h"
#include "core/ship/planrows.h"

namespace es::cli {
namespace {

QString planLine(QChar sign, const QString &path, const QString &detail)
{
    constexpr int pathWidth = 44;
    return compose("  %1 %2  %3", QString(sign),
                   withoutControls(path).replace('\n', ' ').leftJustified(pathWidth), detail);
}

QStringList fileLines(const ShipPlan &plan, const SpacePlan *space)
{
    QStringList lines;
    for (const PlanRow &row : planRows(plan, space)) {
        if (row.kind != PlanRow::Kind::Unchanged)
            lines.append(planLine(row.sign(), row.path, row.detail));
    }
    if (space && !space->unchanged.isEmpty())
        lines.append("    " + counted(space->unchanged.size(), "unchanged file"));
    return lines;
}

void printStage(ShipStage::Id id, const ShipStage &stage, const ShipStage &before)
{
    using enum ShipStage::Status;
    constexpr double tenths = 10;
    if (stage.status == Running && before.status != Running)
        printProgress("==> " + stage.title);
    else if (stage.status == Done && before.status != Done)
        printProgress("    Done: " + stage.note);
    else if (stage.status == Skipped && before.status != Skipped)
        printProgress(
            compose("==> %1: %2", stage.title, stage.note.isEmpty() ? QString("skipped") : stage.note));
    else if (id == ShipStage::Send && stage.progress < 1
             && std::floor(stage.progress * tenths) > std::max(0.0, std::floor(before.progress * tenths)))
        printProgress("    " + stage.note);
}

QStringList planLines(const ShipJob &job)
{
    const ShipPlan &plan = *job.plan();
    QStringList lines;
    QStringList notes = plan.notes;
    for (const SpacePlan &space : job.spaces()) {
        lines << space.summary() << fileLines(plan, &space);
        for (const QString &setting : settingLines(space))
            lines << "  " + withoutControls(setting);
        notes << space.notes;
        if (plan.request.isDryRun && !space.foreign.isEmpty())
            notes << space.overwriting();
    }
    if (job.spaces().empty()) {
        lines << (plan.isForSpace() ? QString("The files for the Space, not compared with what it has now:")
                                    : compose("The files for the image %1:",
                                              plan.remoteImage.isEmpty() ? plan.image : plan.remoteImage))
              << fileLines(plan, nullptr);
    }
    if (!plan.leftOut.empty())
        lines << "Left out (use --include FILE to add one):";
    for (const LeftOut &file : plan.leftOut)
        lines << planLine(' ', file.path, file.reason);
    if (!plan.leaks.empty())
        lines << "Tokens, and archives that cannot be searched, which stop everything:";
    for (const Leak &leak : plan.leaks)
        lines << planLine('!', leak.place(), leak.kind);
    notes.removeDuplicates();
    for (const QString &note : std::as_const(notes))
        lines << "Note: " + withoutControls(note);
    return lines;
}

} // namespace

void followShipping(const ShipJob &job)
{
    QObject::connect(&job, &Job::logged, [](const QString &line) { printProgress("    " + line); });
    QObject::connect(&job, &ShipJob::planned, [&job] {
        const bool isResult = job.request().isDryRun;
        for (const QString &line : planLines(job))
            isResult ? printResult(line) : printProgress("    " + line);
    });
    if (job.request().isDryRun)
        return;
    QObject::connect(
        &job, &Job::progressed, [&job, shown = std::vector<ShipStage>(job.stages().size())]() mutable {
            for (std::size_t index = 0; index < shown.size(); ++index) {
                const ShipStage &stage = job.stages()[index];
                printStage(static_cast<ShipStage::Id>(index), stage, std::exchange(shown[index], stage));
                // The later stages have not started.
                if (stage.status != ShipStage::Status::Done && stage.status != ShipStage::Status::Skipped)
                    break;
            }
        });
}

void printShipped(const ShipJob &job)
{
    const Shipped &shipped = job.shipped();
    if (shipped.imageBytes > 0)
        printProgress(compose("\nThe image %1 takes %2.", shipped.image, byteSize(shipped.imageBytes)));
    if (shipped.space) {
        printProgress(compose("The Space is %1.%2", shipped.space->visibility(),
                              shipped.space->isPrivate     ? " To publish it, push again with --public."
                              : shipped.space->isProtected ? " Anyone can use its app."
                                                           : ""));
    }
    for (const Snippet &snippet : clientSnippets(shipped))
        printProgress(compose("\n# ---- Python, by its %1\n%2",
                              snippet.title == "Image" ? "image" : snippet.title, snippet.code.trimmed()));
    printProgress({});
    for (const QUrl &link : shipped.links)
        printResult(link.toString());
    if (shipped.links.isEmpty())
        printResult(shipped.image);
}

} // namespace es::cli
