#pragma once

#include "core/base/json.h"

namespace es {

/// Both count from 1. The column counts UTF-16 code units, as QString and a language server do.
struct TextPlace
{
    /// Reads the protocol's Position.
    static TextPlace fromJson(const Json &position);
    Json toJson() const;

    auto operator<=>(const TextPlace &) const = default;

    int line = 1;
    int column = 1;
};

struct TextRange
{
    static TextRange fromJson(const Json &range);

    bool operator==(const TextRange &) const = default;

    TextPlace start;
    TextPlace end;
};

/// Applies a language server's list of TextEdits.
QString withTextEdits(QString text, const Json &edits);

} // namespace es
