#pragma once

#include "core/base/json.h"

namespace es {

/// OpenEnv's EvalConfig. Like the Python class, it rejects a missing or unknown member.
struct EvalConfig
{
    /// Also accepts an EvalResult file, and reads its `config`.
    static Result<EvalConfig> read(const QString &path);
    static Result<EvalConfig> fromJson(const Json &json);
    Json toJson() const;
    /// OpenEnv's EvalResult.
    Json resultWith(const Json &scores) const { return {{"config", toJson()}, {"scores", scores}}; }

    QString harnessName = {};
    QString harnessVersion = {};
    Json libraryVersions = Json::object();
    QString dataset = {};
    Json parameters = Json::object();
};

/// Fails for the first member of `object` that is not among `known`, and suggests one that is.
Result<> refuseUnknownKeys(const Json &object, const QStringList &known, const QString &what);

} // namespace es
