#include "runheader.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/userfolders.h"

#include <QDir>
#include <QRegularExpression>

namespace es {

namespace {

QString headerPathIn(const QString &folder)
{
    const QString found = findFile(folder, {"run.json"});
    return found.isEmpty() ? folder + "/run.json" : found;
}

FileMarks marksFrom(const Json &json)
{
    FileMarks marks;
    for (const auto &entry : json.items())
        marks.insert(toQString(entry.key()), textOf(entry.value()));
    return marks;
}

Json marksToJson(const FileMarks &marks)
{
    Json json;
    for (const auto &[path, mark] : marks.asKeyValueRange())
        json[path.toStdString()] = mark.toStdString();
    return json;
}

Result<RunHeader> runHeaderFrom(const Json &json)
{
    const Json &version = member(json, "format_version");
    if (member(json, "envstudio") != "run" || !version.is_number())
        return fail(ErrorCode::InvalidInput, "This is not an evaluation run.");
    if (version > runFormatVersion)
        return newerFormat("The run", jsonText(version), runFormatVersion);
    const Result<EvalConfig> config = EvalConfig::fromJson(member(json, "config"));
    const Result<RunSettings> settings =
        config.and_then([](const EvalConfig &read) { return RunSettings::fromParameters(read.parameters); });
    if (!settings)
        return fail(ErrorCode::InvalidInput, settings.error().message);

    const auto text = [&](const char *name) { return textOf(member(json, name)); };
    RunHeader header{
        .name = text("name"),
        .environment = {config->dataset,
                        text("title"),
                        {member(json, "metadata"), member(json, "schemas"), member(json, "routes")},
                        QDateTime::fromString(text("started"), Qt::ISODateWithMs).toLocalTime()},
        .tools = member(json, "tools"),
        .actionsStarted = QDateTime::fromString(text("regrade_of"), Qt::ISODateWithMs),
        .fingerprint = text("fingerprint"),
        .sources = marksFrom(member(json, "sources")),
        .policyFiles = marksFrom(member(json, "policy_files")),
        .inputs = marksFrom(member(json, "inputs")),
        .variables = marksFrom(member(json, "variables")),
        .rewards = RewardRules::fromJson(member(json, "rewards")),
        .level = text("level"),
        .scene = member(json, "scene"),
        .settings = *settings,
        .version = config->harnessVersion,
        .scores = member(json, "scores")};
    header.settings.policy.folder = text("working_folder");
    // In a file without "rewards", the default rule is not a choice of the user's, and a model was shown the
    // rewards.
    if (!hasMember(json, "rewards")) {
        if (header.settings.success == SuccessRule())
            header.settings.success.reset();
        header.settings.policy.showsRewards = header.settings.policy.isModel();
    }
    header.warnings += textsOf(member(json, "warnings"));
    return header;
}

} // namespace

QString RunHeader::defaultLibrary()
{
    return libraryIn(QDir::cleanPath(dataFolder({})));
}

QString RunHeader::newFolder(const QString &library, const QString &title)
{
    static const QRegularExpression unfit("[^A-Za-z0-9_]+");
    const QString stem =
        compose("%1/%2-%3", library, QDateTime::currentDateTime().toString("yyyyMMdd-HHmmss"),
                title.left(40).replace(unfit, "_"));
    // The folder is created here, or two runs that start within a second would choose the same name.
    QDir().mkpath(library);
    QString folder = stem;
    for (int number = 2; !QDir().mkdir(folder) && QFileInfo::exists(folder); ++number)
        folder = compose("%1-%2", stem, number);
    return folder;
}

QStringList RunHeader::foldersIn(const QString &library)
{
    QStringList folders;
    for (const QFileInfo &entry :
         QDir(library).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name | QDir::Reversed)) {
        if (QFileInfo::exists(headerPathIn(entry.filePath())))
            folders.append(entry.filePath());
    }
    return folders;
}

Result<QString> RunHeader::find(const QString &named, const QString &library)
{
    const QFileInfo given(absolutePath(named));
    for (const QString &folder : {given.isFile() ? given.path() : given.filePath(), library + '/' + named}) {
        if (!named.isEmpty() && QFileInfo::exists(headerPathIn(folder)))
            return folder;
    }

    QString latest;
    QDateTime latestStart;
    for (const QString &folder : foldersIn(library)) {
        const Result<RunHeader> header = read(folder);
        if (header && !named.isEmpty() && (header->name == named || named == "latest")
            && (latest.isEmpty() || header->environment.started > latestStart)) {
            latest = folder;
            latestStart = header->environment.started;
        }
    }
    if (latest.isEmpty())
        return fail(ErrorCode::NotFound, compose("There is no run \"%1\".", named),
                    "Give the run's folder or name. \"envctl runs\" lists them.");
    return latest;
}

Result<RunHeader> RunHeader::read(const QString &folder)
{
    return readFrom(headerPathIn(folder));
}

Result<RunHeader> RunHeader::readFrom(const QString &path)
{
    // Not readText(), whose limit a large level and its scene could pass.
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly))
        return fail(ErrorCode::NotFound, "The run's header cannot be read.", {}, path);
    return decodeText(file.read(limits::replyBytes), path)
        .and_then(
            [](const QString &text) { return parseJson(std::string_view(text.toStdString()), lineNesting); })
        .and_then(runHeaderFrom)
        .map_error([&](Error error) {
            error.place = error.code == ErrorCode::NotUtf8 ? error.place : path;
            return error;
        });
}

Result<> RunHeader::write(const QString &folder) const
{
    return writeTo(headerPathIn(folder));
}

Result<> RunHeader::writeTo(const QString &path) const
{
    const Json members{{"envstudio", "run"},
                       {"format_version", runFormatVersion},
                       {"name", name.toStdString()},
                       {"title", environment.title.toStdString()},
                       {"started", environment.started.toUTC().toString(Qt::ISODateWithMs).toStdString()},
                       {"regrade_of", actionsStarted.toUTC().toString(Qt::ISODateWithMs).toStdString()},
                       {"config", config().toJson()},
                       {"scores", scores},
                       {"warnings", jsonList(warnings)},
                       {"working_folder", settings.policy.folder.toStdString()},
                       {"fingerprint", fingerprint.toStdString()},
                       {"sources", marksToJson(sources)},
                       {"policy_files", marksToJson(policyFiles)},
                       {"inputs", marksToJson(inputs)},
                       {"variables", marksToJson(variables)},
                       {"rewards", rewards.toJson()},
                       {"metadata", environment.description.metadata},
                       {"schemas", environment.description.schemas},
                       {"routes", environment.description.routes},
                       {"tools", tools},
                       {"level", level.toStdString()},
                       {"scene", scene}};
    QStringList lines;
    for (const auto &entry : members.items()) {
        if (!entry.value().is_null() && !isEmptyText(entry.value()))
            lines.append(compose("  \"%1\": %2", entry.key(), jsonText(entry.value())));
    }
    return writeFile(path, compose("{\n%1\n}\n", lines.join(",\n")).toUtf8());
}

QString RunHeader::caption() const
{
    QStringList parts{name};
    if (name.isEmpty())
        parts = {settings.policy.caption(), settings.taskFilter.split, isRegrade() ? "regraded" : ""};
    parts.removeAll(QString());
    return parts.join(", ");
}

EvalConfig RunHeader::config() const
{
    return {"envstudio",
            version,
            {{"envstudio", version.toStdString()}},
            environment.target,
            settings.toParameters()};
}

} // namespace es
