#include "rolloutpush.h"

#include "core/base/files.h"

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

void pushRollouts(HubClient &hub, const QString &folder, DatasetPush push, const Callback<QUrl> &done)
{
    const QDir root(folder);
    if (QFileInfo(root.filePath("results.jsonl")).size() == 0)
        return done(fail(ErrorCode::NotFound, "There is no rollout to push.",
                         "Keep losses too, or play more episodes."));
    const Result<QString> id =
        (root.exists("README.md") ? Result<>() : writeFile(root.filePath("README.md"), datasetCard))
            .and_then([&] { return parseDatasetId(push.id); });
    if (!id)
        return done(Failure(id.error()));
    push.id = *id;
    if (push.summary.isEmpty())
        push.summary = "Add rollouts";
    for (const char *name : {"README.md", "metadata.json", "results.jsonl"})
        push.files.push_back(OutgoingFile::copied(name, root.filePath(name)));
    pushDataset(hub, std::move(push), done);
}

} // namespace es
