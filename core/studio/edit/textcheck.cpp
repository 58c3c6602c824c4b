#include "textcheck.h"

#include "documents.h"

#include "core/project/levelset.h"
#include "core/project/openappfile.h"
#include "core/project/yamlfile.h"
#include "core/scaffold/recordfile.h"

#include <QFileInfo>

namespace es {
namespace {

template<typename T>
std::vector<Problem> problemsOf(const Result<T> &read)
{
    return read ? std::vector<Problem>() : std::vector<Problem>{{read.error()}};
}

std::vector<Problem> manifestProblems(const QString &text, const QString &folder)
{
    const Result<Project> project = Project::openWith(folder, text);
    return project && project->flaw ? std::vector<Problem>{{*project->flaw, {}, true}} : problemsOf(project);
}

std::vector<Problem> levelSetProblems(const QString &path, const QString &text)
{
    const bool isSokoban = path.endsWith(".xsb", Qt::CaseInsensitive);
    const Result<WrittenLevel> rules =
        YamlValue::parse(isSokoban ? "version: 1" : text, path).and_then(readLevelRules);
    return rules && isSokoban ? problemsOf(parseSokoban(text, path, *rules)) : problemsOf(rules);
}

std::vector<Problem> recordProblems(const QString &path, const QString &text)
{
    constexpr std::size_t most = 20;
    const Result<std::vector<FileRecord>> records = parseRecords(text, path);
    // Any other table may have a format of its own.
    const bool isOfTasks = QFileInfo(path).fileName().contains("task", Qt::CaseInsensitive);
    if (!records)
        return {{records.error(), {}, !isOfTasks}};
    std::vector<Problem> problems;
    QHash<std::pair<QString, QString>, QString> places;
    std::map<std::string, std::size_t> counts;
    for (const FileRecord &record : *records) {
        for (const auto &field : membersOf(record.fields))
            ++counts[field.first];
    }
    std::erase_if(counts,
                  [&](const auto &field) { return field.second < 2 || field.second + 1 != records->size(); });
    for (const FileRecord &record : *records) {
        for (const auto &[name, count] : counts) {
            if (isOfTasks && !hasMember(record.fields, name) && problems.size() < most)
                problems.push_back(
                    {{ErrorCode::InvalidInput,
                      compose("Every other task has the field %1.", shortened(toQString(name), 60)),
                      {},
                      record.place},
                     {},
                     true});
        }
        const Json &id = member(record.fields, "id");
        if (!isOfTasks || id.is_null() || problems.size() == most)
            continue;
        QString &first = places[{plainText(member(record.fields, "split")), plainText(id)}];
        if (first.isEmpty())
            first = record.place;
        else
            problems.push_back({{ErrorCode::InvalidInput,
                                 compose("The task at %1 has the id %2 too.", first.section('/', -1),
                                         shortened(plainText(id), 60)),
                                 {},
                                 record.place},
                                {},
                                true});
    }
    return problems;
}

} // namespace

FileRole roleOf(const QString &path, const QString &text, const QString &owner)
{
    static const QRegularExpression namesSet("(?im)^(levels|mazes) *:");
    static const QRegularExpression namesMap("(?im)^map *:");
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (isSameFile(Project::findManifest(owner), path))
        return FileRole::Manifest;
    if (isSameFile(Project::findOpenAppFile(owner), path))
        return FileRole::OpenAppTasks;
    if (suffix == "jsonl" || suffix == "csv" || suffix == "tsv")
        return FileRole::Records;
    const bool isOwner = isSameFile(owner, path);
    if (!isOwner && Project::open(owner).value_or(Project()).kind != Project::Kind::Grid)
        return FileRole::Other;
    if (suffix == "xsb" || (suffix != "md" && text.contains(namesSet)))
        return FileRole::LevelSet;
    return isOwner || isSameFile(Project::findLevel(owner), path)
                   || (suffix != "md" && text.contains(namesMap))
               ? FileRole::Level
               : FileRole::Other;
}

std::vector<Problem> problemsInText(const QString &path, const QString &text, const QString &owner)
{
    const QString plain = withPlainLineEnds(text);
    switch (roleOf(path, plain, owner)) {
    case FileRole::Manifest:
        return manifestProblems(plain, owner);
    case FileRole::Level:
        return problemsOf(parseLevel(plain, path));
    case FileRole::LevelSet:
        return levelSetProblems(path, plain);
    case FileRole::OpenAppTasks:
        return problemsOf(parseOpenAppSettings(plain, path));
    case FileRole::Records:
        return recordProblems(path, plain);
    case FileRole::Other:
        break;
    }
    return {};
}

} // namespace es
