#pragma once

#include "core/base/json.h"

#include <QRegularExpression>

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace es {

enum class JsonType { Null, Boolean, Integer, Number, String, Array, Object };

/// One node of a JSON Schema, with references resolved and the keywords of drafts 7 and 2020-12 unified.
/// Nodes belong to a SchemaDocument, and may form cycles.
struct Schema
{
    struct Property
    {
        std::string name;
        const Schema *schema;
    };

    struct PatternProperty
    {
        QRegularExpression pattern;
        const Schema *schema;
    };

    /// True for the schema `false`.
    bool rejectsAll = false;
    /// An empty list allows every type.
    std::vector<JsonType> types;
    QString title;
    QString description;
    /// From `format` or `contentMediaType`: a hint for editors and views, which is not checked.
    QString format;
    std::optional<Json> defaultValue;
    /// From `enum` or `const`.
    std::optional<std::vector<Json>> choices;

    std::optional<Json> minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf;
    std::optional<std::size_t> minLength, maxLength, minItems, maxItems, minProperties, maxProperties;
    std::optional<QRegularExpression> pattern;

    std::vector<const Schema *> prefixItems;
    const Schema *items = nullptr;
    const Schema *contains = nullptr;
    bool uniqueItems = false;

    std::vector<Property> properties;
    std::vector<std::string> required;
    std::vector<PatternProperty> patternProperties;
    const Schema *additionalProperties = nullptr;
    const Schema *propertyNames = nullptr;
    /// Further schemas that the object must fit when it has the named member.
    std::vector<Property> dependents;

    /// Includes the target of `$ref`.
    std::vector<const Schema *> allOf;
    std::vector<const Schema *> anyOf;
    std::vector<const Schema *> oneOf;
    const Schema *negated = nullptr;
    const Schema *condition = nullptr;
    const Schema *whenTrue = nullptr;
    const Schema *whenFalse = nullptr;

    bool allows(JsonType type) const;
    bool isRequired(std::string_view name) const;
    const Schema *property(std::string_view name) const;
    /// For `anyOf: [X, null]`, which is how Pydantic writes Optional[X], this is X. Otherwise null.
    const Schema *optionalValue() const;
    /// The node that says what a value looks like: this one without references and nullability.
    const Schema &shape() const;
};

/// A compiled schema. Cheap to copy, and safe to share between threads.
class SchemaDocument
{
public:
    /// Creates a schema that accepts everything.
    SchemaDocument();

    /// Unknown and malformed keywords are ignored. Fails on a reference that leaves the document or leads
    /// nowhere, since that schema could not be checked.
    static Result<SchemaDocument> compile(const Json &source);
    /// Like compile(), but on failure returns a schema that accepts everything.
    static SchemaDocument compileOrOpen(const Json &source)
    {
        return compile(source).value_or(SchemaDocument());
    }

    const Schema &root() const { return m_nodes->front(); }

private:
    std::shared_ptr<const std::deque<Schema>> m_nodes;
};

} // namespace es
