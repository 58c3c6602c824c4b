#pragma once

#include "core/base/json.h"

#include <QStringList>

#include <vector>

namespace es {

/// One field of a new project's action or observation, as the user entered it.
struct FieldSpec
{
    enum class Type { Integer, Number, Text, Boolean, Integers, Numbers, Texts, Board };
    /// By Type.
    static QStringList typeNames();

    /// Its bounds are for its length, and not for its value.
    bool hasLength() const { return type == Type::Text || type >= Type::Integers; }
    /// The simplest value that it allows.
    Json firstValue() const;
    /// Such as "integer, 1 to 100".
    QString typeCaption() const;
    /// One of its bounds, as both Python and C++ write it.
    QString boundLiteral(double bound) const;

    QString name;
    Type type = Type::Integer;
    /// Only for a text.
    QStringList choices = {};
    /// Of a number, or of the length of a text or list.
    std::optional<double> minimum = {};
    std::optional<double> maximum = {};
    QString description = {};
};

struct FieldTable
{
    /// Reads the YAML file that docs/projects.md describes.
    static Result<FieldTable> read(const QString &path);

    bool isEmpty() const { return action.empty() && observation.empty(); }
    /// Fails on the first field that no model could have.
    Result<> check() const;

    std::vector<FieldSpec> action = {};
    std::vector<FieldSpec> observation = {};
};

/// Each field's firstValue(), by name.
Json firstValues(const std::vector<FieldSpec> &fields);

} // namespace es
