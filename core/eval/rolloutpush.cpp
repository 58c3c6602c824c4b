#include "rolloutpush.h"

#include "core/base/background.h"
#include "core/base/files.h"
#include "core/base/steps.h"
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

} // namespace

Result<> checkDatasetPush(const QString &id, const HubAccess &hub)
{
    return parseDatasetId(id).and_then([&](const QString &) { return hub.checkUsable(); }).and_then([&] {
        return hub.requireToken();
    });
}

void pushRollouts(HubClient &hub, RolloutPush push, const Callback<PushedDataset> &done)
{
    const QDir root(push.folder);
    const QString card = root.filePath("README.md");
    if (QFileInfo(root.filePath("results.jsonl")).size() == 0)
        return done(fail(ErrorCode::NotFound, "There is no rollout to push.",
                         "Keep losses too, or play more episodes."));
    if (const Result<> written = QFileInfo::exists(card) ? Result<>() : writeFile(card, datasetCard);
        !written)
        return done(Failure(written.error()));
    DatasetPush &dataset = push.dataset;
    if (dataset.summary.isEmpty())
        dataset.summary = "Add rollouts";
    for (const char *name : {"README.md", "metadata.json", "results.jsonl"})
        dataset.files.push_back(OutgoingFile::copied(name, root.filePath(name)));
    dataset.growingFile = "results.jsonl";
    if (readText(card) == QString(datasetCard))
        dataset.onlyIfMissing = {"README.md"};

    std::stop_source stop;
    QObject::connect(&hub, &HubHttp::cancelled, [stop]() mutable { stop.request_stop(); });
    const auto scan = [push, token = hub.access().token, stop = stop.get_token()] {
        std::vector<OutgoingFile> sent = push.dataset.files;
        sent.push_back(OutgoingFile::written("the commit message", push.dataset.summary.toUtf8()));
        return findLeaks(sent, knownSecretsFor(push.projectFolder, token), push.allowedTokens, stop)
            .and_then(refuseLeaks);
    };
    compute(&hub, true, scan, onSuccess(done, [&hub, dataset, done] { pushDataset(hub, dataset, done); }));
}

} // namespace es
