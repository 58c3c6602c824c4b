#include "rolloutpush.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/base/waiting.h"
#include "core/contents/leaks.h"

#include <QDir>

namespace es {

namespace {

// Without the front matter, the Hub's viewer takes metadata.json for more rows.
constexpr const char *datasetCard = R"(---
tags: [openenv]
configs:
- config_name: default
  data_files:
  - split: train
    path: results.jsonl
---

# Rollouts

Episodes of an OpenEnv environment, collected with EnvStudio. `metadata.json` says what played them.

Each line of `results.jsonl` is one episode. `messages` has it as a chat with function calls, and `tool_trace` as
calls with their results. `reward` is the last one that was given, and `verify_metrics.return` is their sum.
)";

constexpr int pushedFormatVersion = 1;

QString pushedPath(const QString &folder)
{
    return folder + "/.envstudio-pushed.json";
}

Result<QMap<QString, QString>> readPushed(const QString &folder)
{
    const Json read = parseJson(readText(pushedPath(folder)).value_or(QString())).value_or(nullptr);
    if (const Json &format = member(read, "format"); format.is_number() && format > pushedFormatVersion)
        return newerFormat("The file", jsonText(format), pushedFormatVersion, pushedPath(folder));
    QMap<QString, QString> pushed;
    for (const auto &file : member(read, "digests").items())
        pushed.insert(toQString(file.key()), textOf(file.value()));
    return pushed;
}

/// Records what was sent. This is also needed after a failed push, since a commit may arrive although it is
/// never confirmed.
Result<> notePush(const RolloutPush &push)
{
    Json digests = Json::object();
    for (const OutgoingFile &file : push.dataset.files) {
        if (file.path == push.dataset.growingFile)
            continue;
        QStringList all =
            (push.dataset.pushedBefore[file.path] + ' ' + file.shortDigests()).split(' ', Qt::SkipEmptyParts);
        all.removeDuplicates();
        digests[file.path.toStdString()] = all.join(' ').toStdString();
    }
    return writeFile(pushedPath(push.folder),
                     jsonText({{"format", pushedFormatVersion}, {"digests", digests}}, 2).toUtf8() + '\n');
}

} // namespace

Result<> checkDatasetPush(const QString &id, const HubAccess &hub)
{
    ES_RETURN_IF_FAILED(parseDatasetId(id));
    return hub.checkUsable().and_then([&] { return hub.requireToken(); });
}

Task<PushedDataset> pushRollouts(HubClient *hub, RolloutPush push,
                                 std::function<Task<bool>(QString question)> mayOverwrite)
{
    const QDir root(push.folder);
    const QString card = root.filePath("README.md");
    if (QFileInfo(root.filePath("results.jsonl")).size() == 0)
        co_return fail(ErrorCode::NotFound, "There is no rollout to push.",
                       "Keep losses too, or play more episodes.");
    if (!QFileInfo::exists(card))
        ES_TRY(writeFile(card, datasetCard));
    DatasetPush &dataset = push.dataset;
    if (dataset.summary.isEmpty())
        dataset.summary = "Add rollouts";
    for (const char *name : {"README.md", "metadata.json", "results.jsonl"})
        dataset.files.push_back(OutgoingFile::copied(name, root.filePath(name)));
    dataset.growingFile = "results.jsonl";
    if (readText(card) == QString(datasetCard))
        dataset.ownCard = "README.md";
    ES_TRY_VALUE(dataset.pushedBefore, readPushed(push.folder));

    const auto scan = [push, token = hub->access().token, stop = hub->stopToken()] {
        std::vector<OutgoingFile> sent = push.dataset.files;
        sent.push_back(OutgoingFile::written("the commit message", push.dataset.summary.toUtf8()));
        return findLeaks(sent, knownSecretsFor(push.projectFolder, token), push.allowedTokens, stop)
            .and_then(refuseLeaks);
    };
    ES_TRY(inBackground(scan));
    ES_AWAIT(Result<PushedDataset> outcome, pushDataset(hub, dataset));
    if (!outcome && outcome.error().code == ErrorCode::WouldOverwrite) {
        ES_TRY_VALUE(dataset.overwrites, mayOverwrite(outcome.error().message));
        if (dataset.overwrites) {
            ES_AWAIT(outcome, pushDataset(hub, dataset));
        }
    }
    // The rollouts are on the Hub whether or not the note can be written.
    std::ignore = notePush(push);
    // A cancelled job would drop any other error, whose message says whether the commit may have arrived.
    if (!outcome && hub->stopToken().stop_requested())
        outcome.error().code = ErrorCode::Cancelled;
    co_return outcome;
}

} // namespace es
