#pragma once

#include "field.h"

#include <map>

namespace es {

/// In the order in which they are preferred. Hidden turns a field's view off.
enum class ViewKind {
    WebPage,
    Grid,
    Visits,
    Chess,
    Image,
    Board,
    Position,
    Chat,
    Terminal,
    ToolResult,
    Summary,
    Markdown,
    Code,
    Text,
    Table,
    Vector,
    RawJson,
    Hidden
};

/// How settings name a kind, and how a person does.
QString viewKey(ViewKind kind);
std::optional<ViewKind> viewKindFor(const QString &key);
QString viewName(ViewKind kind);

/// One way of looking at one part of a turn.
struct View
{
    ViewKind kind = ViewKind::RawJson;
    FieldPath path = {};

    /// For its tab.
    QString title() const;
    bool operator==(const View &) const = default;
};

using ChosenViews = std::map<FieldPath, ViewKind>;

/// What is worth looking at in a turn, the best first, and always with Summary and RawJson. `schema` is the
/// observation's. What the user has `chosen` replaces what would be recognised.
std::vector<View> viewsOf(const Turn &turn, const Schema &schema, const ChosenViews &chosen);

/// The kinds that can make something of a value.
std::vector<ViewKind> viewKindsFor(const Json &value);

} // namespace es
