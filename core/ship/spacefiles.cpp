#include "spacefiles.h"

#include "projectmarks.h"

#include "core/base/text.h"
#include "core/contents/ignorefile.h"
#include "core/hub/download.h"

namespace es {
namespace {

/// What .envstudio-sent.json says.
struct ShipRecord
{
    bool exists = false;
    /// The short digests of each shipped file, by path. They are empty if the record has no digests.
    QHash<QString, QString> files = {};
    /// Empty in a record that names no project, which counts as the user's own.
    QStringList marks = {};
};

Result<ShipRecord> readRecord(SpacePlan &space)
{
    const Json written = parseJson(decodeLossily(space.state.record)).value_or(nullptr);
    if (const Json &format = member(written, "format"); format.is_number() && format > recordFormatVersion)
        return newerFormat("The record in the Space " + space.id, jsonText(format), recordFormatVersion,
                           recordPath);
    ShipRecord record{member(written, "files").is_array()};
    if (!space.state.record.isEmpty() && !record.exists)
        space.notes.append(
            compose("The Space's %1 cannot be read, so files that are gone here stay there.", recordPath));
    const Json &digests = member(written, "digests");
    const bool hasDigests = digests.is_array() && digests.size() == member(written, "files").size();
    for (std::size_t number = 0; const Json &path : member(written, "files"))
        record.files.insert(textOf(path), hasDigests ? textOf(digests[number++]) : QString());
    record.marks += textsOf(member(written, "project"));
    return record;
}

/// Whether the README is as the Hub writes it for a new Space.
bool isBlankReadme(const QByteArray &readme)
{
    static const QRegularExpression blank(
        R"((?s)\A\s*(---\n.*?\n---)?\s*([^\n]* the configuration reference[^\n]*)?\s*\z)");
    return decodeLossily(readme).contains(blank);
}

/// Returns the Space's own README, with the front matter that the app needs to start and be reached.
OutgoingFile keptReadme(const SpacePlan &space, const ShipPlan &plan)
{
    const QString text = decodeLossily(space.state.readme);
    const QString completed = SpaceCard::parse(text, "README.md").and_then(plan.completeCard).value_or(text);
    return OutgoingFile::written("README.md", completed == text ? space.state.readme : completed.toUtf8());
}

OutgoingFile asItIsSent(const OutgoingFile &planned, const SpacePlan &space)
{
    return space.readme && planned.path == "README.md" ? *space.readme : planned;
}

void sortFiles(SpacePlan &space, const ShipPlan &plan, const ShipRecord &record, const std::stop_token &stop)
{
    RemoteFiles others = space.state.files;
    if (plan.project.readmePath.isEmpty() && others.contains("README.md")
        && !isBlankReadme(space.state.readme))
        space.readme = keptReadme(space, plan);
    for (const OutgoingFile &planned : plan.files) {
        const OutgoingFile file = asItIsSent(planned, space);
        (!others.contains(file.path)                 ? space.added
         : file.equals(others.take(file.path), stop) ? space.unchanged
                                                     : space.changed)
            .append(file.path);
    }
    // The Hub keeps its list of the files in LFS there.
    others.remove(".gitattributes");
    others.remove(recordPath);
    const SpaceRequest &request = plan.request.space;
    for (const QString &path : others.keys()) {
        const bool isAsked =
            request.prunes || std::ranges::any_of(request.deleted, std::bind_front(matchesGlob, path));
        (isAsked || record.files.contains(path) ? space.removed : space.kept).append(path);
        space.pruned += isAsked && !record.files.contains(path) ? 1 : 0;
    }
}

/// The Hub itself adds to .gitattributes.
bool isAsShipped(const QString &path, const SpacePlan &space, const ShipRecord &record)
{
    const QString digests = record.files.value(path);
    return record.files.contains(path)
           && (digests.isEmpty() || path == ".gitattributes" || space.state.files[path].isAmong(digests));
}

/// The files to be replaced or removed that are neither as this checkout shipped them nor in its history.
QStringList foreignFiles(const SpacePlan &space, const ShipPlan &plan, const ShipRecord &record,
                         const ProjectMarks &own)
{
    const bool isOwn = space.shipper == SpacePlan::Shipper::ThisProject && !own.lacksCommit(record.marks);
    QStringList paths = space.changed;
    // What --prune and --delete remove has been asked for.
    std::ranges::copy_if(space.removed, std::back_inserter(paths),
                         [&](const QString &path) { return record.files.contains(path); });
    // In a Space that has an app, even the front matter decides which app runs.
    static const QRegularExpression ofAnApp(R"(\ADockerfile\z|\.(py|html)\z)");
    const bool hasApp = !space.state.files.keys().filter(ofAnApp).isEmpty();
    const bool mayCompleteReadme = (isOwn || !hasApp) && (space.readme || isBlankReadme(space.state.readme));
    paths.removeIf([&](const QString &path) {
        return (isOwn && isAsShipped(path, space, record)) || (path == "README.md" && mayCompleteReadme);
    });
    // A copy has the original's files in its history too.
    if (paths.isEmpty() || own.standsBeside(record.marks))
        return paths;
    const QSet<QString> history = blobsInHistoryOf(plan.project.folder);
    paths.removeIf([&](const QString &path) { return history.contains(space.state.files[path].digest); });
    return paths;
}

Json recordOf(const SpacePlan &space, const ShipPlan &plan, const ShipRecord &before,
              const std::stop_token &stop)
{
    const QSet<QString> unchanged(space.unchanged.begin(), space.unchanged.end());
    Json record{{"format", recordFormatVersion}, {"files", Json::array()}, {"digests", Json::array()}};
    for (const OutgoingFile &file : plan.files) {
        const QString earlier = before.files.value(file.path);
        const bool stands = unchanged.contains(file.path) && space.state.files[file.path].isAmong(earlier);
        record["files"].push_back(file.path.toStdString());
        record["digests"].push_back(
            (stands ? earlier : asItIsSent(file, space).shortDigests(stop)).toStdString());
    }
    return record;
}

} // namespace

Result<> compareSpaceFiles(SpacePlan &space, const ShipPlan &plan, const std::stop_token &stop)
{
    return readRecord(space).map([&](const ShipRecord &record) {
        sortFiles(space, plan, record, stop);
        QStringList marks = record.marks;
        // A pull request replaces nothing before its owner merges it, and does not make the Space ours.
        if (!plan.request.space.opensPullRequest) {
            const ProjectMarks own = ProjectMarks::of(plan.project);
            const bool isOwn = record.exists && (marks.isEmpty() || own.match(marks));
            space.shipper = isOwn           ? SpacePlan::Shipper::ThisProject
                            : record.exists ? SpacePlan::Shipper::AnotherProject
                                            : SpacePlan::Shipper::Unknown;
            space.foreign = foreignFiles(space, plan, record, own);
            marks =
                own.addedTo(isOwn || space.foreign.isEmpty() ? marks : QStringList(), space.changesFiles());
        }
        Json written = recordOf(space, plan, record, stop);
        if (!marks.isEmpty())
            written["project"] = jsonList(marks);
        if (const QByteArray text = QByteArray::fromStdString(dumpJson(written, 1)) + '\n';
            text != space.state.record)
            space.record = OutgoingFile::written(recordPath, text);
    });
}

} // namespace es
