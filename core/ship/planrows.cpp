#include "planrows.h"

#include "core/base/text.h"
#include "core/hub/download.h"

namespace es {

QChar PlanRow::sign() const
{
    return QString("+~-  ").at(static_cast<int>(kind));
}

std::vector<PlanRow> planRows(const ShipPlan &plan, const SpacePlan *space)
{
    using enum PlanRow::Kind;
    const QString runtime = compose("%1/", runtimeFolder);
    QHash<QString, QString> sizes;
    for (const OutgoingFile &file : plan.files)
        sizes.insert(file.path, byteSize(file.size));

    std::vector<PlanRow> rows;
    const auto add = [&](PlanRow::Kind kind, QStringList paths, const QString &detail = {}) {
        paths.sort();
        const qsizetype inRuntime =
            paths.removeIf([&](const QString &path) { return path.startsWith(runtime); });
        for (const QString &path : std::as_const(paths))
            rows.push_back({kind, path, detail.isEmpty() ? sizes[path] : detail});
        if (inRuntime > 0)
            rows.push_back({kind, runtime, counted(inRuntime, "file")});
    };
    if (!space) {
        add(Added, sizes.keys());
        return rows;
    }
    add(Changed, space->changed);
    add(Added, space->added);
    if (space->record)
        rows.push_back({space->state.record.isEmpty() ? Added : Changed, recordPath, "the record"});
    add(Removed, space->removed, "removed from the Space");
    add(Unchanged, space->unchanged);
    add(Kept, space->kept, "only in the Space");
    return rows;
}

QStringList settingLines(const SpacePlan &space)
{
    QStringList lines;
    if (!space.changes.hardware.isEmpty())
        lines.append("Hardware " + space.changes.hardware);
    for (const auto &[name, value] : space.changes.variables.asKeyValueRange())
        lines.append(compose("Variable %1 = %2", name, shortened(value, 200)));
    for (const QString &name : space.changes.secrets.keys())
        lines.append(compose(space.droppedVariables.contains(name) ? "Secret %1, in place of the variable"
                                                                   : "Secret %1",
                             name));
    return lines;
}

} // namespace es
