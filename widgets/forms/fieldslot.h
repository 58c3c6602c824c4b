#pragma once

#include "core/schema/schema.h"

#include <functional>

namespace es {

/// What the editors of one form share.
struct FormContext
{
    std::function<bool(const std::string &name)> isSecret;
    std::function<void()> edited;
    /// Enter was pressed.
    std::function<void()> submitted;
    /// Top-level fields that get no editor.
    QStringList hidden = {};
    /// The top-level field that a pad of directions stands for, which gets no editor either.
    QString onPad = {};
    /// The schemas of the top-level fields as they were published, for their `examples`.
    Json published = {};
    /// How many more editors may be created automatically. This bounds a schema that requires itself.
    int budget = 0;
};

/// The place of one value in a form.
struct FieldSlot
{
    FormContext &context;
    const Schema &schema;
    QString name;
    bool isRequired = true;
    int depth = 0;

    const Schema &shape() const { return schema.shape(); }
    /// The type of shape(), ignoring null. Empty if the schema allows several types.
    std::optional<JsonType> type() const;
    /// The alternatives of a union, leaving null aside.
    std::vector<const Schema *> branches() const;
    bool allowsNull() const;

    QString description() const;
    /// "integer, 0 to 5".
    QString typeCaption() const;
    /// What an unset field means: its default, or "optional". Empty if the field is required.
    QString whenAbsent() const;
    QString toolTip() const { return description().isEmpty() ? name : description(); }
    FieldSlot child(const Schema &inner, const QString &innerName, bool required = true) const
    {
        return {context, inner, innerName, required, depth + 1};
    }
};

} // namespace es
