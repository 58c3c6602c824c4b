#pragma once

#include "core/base/json.h"

#include <QStringList>

#include <vector>

namespace es {

/// One field of a new project's action or observation, as the user entered it.
struct FieldSpec
{
    enum class Type { Integer, Number, Text, Boolean, Integers, Numbers, Texts, Board };
    /// The type names, indexed by Type.
    static QStringList typeNames();

    /// Whether the field's bounds apply to its length instead of its value.
    bool hasLength() const { return type == Type::Text || type >= Type::Integers; }
    /// The simplest value that the field allows.
    Json firstValue() const;
    /// Describes the type, such as "integer, 1 to 100".
    QString typeCaption() const;
    /// Formats a bound as a literal that is valid in both Python and C++.
    QString boundLiteral(double bound) const;

    QString name;
    Type type = Type::Integer;
    /// The allowed values. Only a Text field has them.
    QStringList choices = {};
    /// The bounds of a number, or of the length of a text or list.
    std::optional<double> minimum = {};
    std::optional<double> maximum = {};
    QString description = {};
};

struct FieldTable
{
    /// Reads the YAML file that docs/projects.md describes.
    static Result<FieldTable> read(const QString &path);

    bool isEmpty() const { return action.empty() && observation.empty(); }
    /// Fails on the first field that would be invalid in a generated model.
    Result<> check() const;

    std::vector<FieldSpec> action = {};
    std::vector<FieldSpec> observation = {};
};

/// Each field's firstValue(), by name.
Json firstValues(const std::vector<FieldSpec> &fields);

} // namespace es
