#pragma once

#include "core/base/json.h"
#include "core/base/jsonwriter.h"

#include <envstudio/abi.h>

struct es_sink
{
    es::JsonWriter json;
};

namespace es {

/// The host's side of one call into an environment: lends it `input`, and collects what it writes.
class AbiCall
{
public:
    explicit AbiCall(const Json *input = nullptr);
    Q_DISABLE_COPY_MOVE(AbiCall)

    es_call *get() { return &m_call; }

    void expectOutput(std::size_t bytes) { m_output.json.reserve(bytes); }
    std::string takeOutput() { return m_output.json.take(); }
    std::string takeMetadata();
    std::string takeError();

private:
    es_sink m_output;
    es_sink m_metadata;
    es_sink m_error;
    es_call m_call;
};

} // namespace es
