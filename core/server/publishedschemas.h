#pragma once

#include "core/schema/schema.h"

namespace es {

/// The body of /schema: what an environment declares, with the fields of OpenEnv's base classes added.
Json publishedSchemas(const Json &description);

/// The message shapes that the protocol itself defines.
enum class Envelope {
    OptionalData,
    RequiredData,
    NoData,
    ListTools,
    JsonRpc,
    HttpStep,
    Split,
    OneTask,
    TaskRange
};

const Json &envelopeSource(Envelope envelope);
const Schema &envelopeSchema(Envelope envelope);

/// The action that calls a tool.
Json toolCall(const std::string &name, Json arguments);

} // namespace es
