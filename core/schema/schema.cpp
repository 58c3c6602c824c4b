#include "schema.h"

#include "core/base/limits.h"
#include "core/base/text.h"

#include <QUrl>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace es {
namespace {

class SchemaCompiler
{
public:
    explicit SchemaCompiler(const Json &root) : m_root(root) {}

    Result<std::deque<Schema>> run()
    {
        // A work list rather than recursion: a chain of references can be any length.
        node(m_root);
        while (!m_waiting.empty()) {
            const auto [source, schema] = m_waiting.back();
            m_waiting.pop_back();
            ES_RETURN_IF_FAILED(fill(*source, *schema));
        }
        return std::move(m_nodes);
    }

private:
    const Schema *node(const Json &source)
    {
        const Schema *&known = m_known[&source];
        if (!known) {
            known = &m_nodes.emplace_back();
            m_waiting.emplace_back(&source, &m_nodes.back());
        }
        return known;
    }

    const Schema *child(const Json &source, std::string_view keyword)
    {
        const Json &value = member(source, keyword);
        return value.is_object() || value.is_boolean() ? node(value) : nullptr;
    }

    std::vector<const Schema *> children(const Json &source, std::string_view keyword)
    {
        std::vector<const Schema *> found;
        if (const Json &list = member(source, keyword); list.is_array()) {
            for (const Json &item : list)
                found.push_back(node(item));
        }
        return found;
    }

    static std::vector<std::string> names(const Json &listOrName)
    {
        std::vector<std::string> found;
        for (const Json &name : listOrName) {
            if (name.is_string())
                found.push_back(stringOf(name));
        }
        return found;
    }

    static std::optional<Json> number(const Json &source, std::string_view keyword)
    {
        const Json &value = member(source, keyword);
        if (isBigInteger(value))
            return std::make_optional<Json>(static_cast<double>(approximateValueOf(value)));
        return value.is_number() ? std::make_optional<Json>(value) : std::nullopt;
    }

    static std::optional<std::size_t> size(const Json &source, std::string_view keyword)
    {
        const Json &value = member(source, keyword);
        if (!value.is_number() || value.get<double>() < 0 || value.get<double>() > 1e18)
            return {};
        return value.get<std::size_t>();
    }

    Result<> fill(const Json &source, Schema &schema)
    {
        schema.rejectsAll = source.is_boolean() && !source.get<bool>();
        fillScalar(source, schema);
        fillArray(source, schema);
        fillObject(source, schema);
        schema.allOf = children(source, "allOf");
        schema.anyOf = children(source, "anyOf");
        schema.oneOf = children(source, "oneOf");
        schema.negated = child(source, "not");
        schema.condition = child(source, "if");
        schema.whenTrue = child(source, "then");
        schema.whenFalse = child(source, "else");

        if (const Json &reference = member(source, "$ref"); reference.is_string()) {
            const Json *target = resolve(textOf(reference));
            if (!target) {
                return fail(
                    ErrorCode::InvalidInput,
                    compose("The schema refers to %1, which it does not contain.", jsonText(reference)));
            }
            schema.allOf.push_back(node(*target));
        }
        return {};
    }

    static void fillScalar(const Json &source, Schema &schema)
    {
        constexpr std::array<std::string_view, 7> typeNames{"null",   "boolean", "integer", "number",
                                                            "string", "array",   "object"};
        for (const std::string &name : names(member(source, "type"))) {
            if (const auto *known = std::ranges::find(typeNames, name); known != typeNames.end())
                schema.types.push_back(static_cast<JsonType>(known - typeNames.begin()));
        }
        schema.title = textOf(member(source, "title"));
        schema.description = textOf(member(source, "description"));
        schema.format = textOf(member(source, hasMember(source, "format") ? "format" : "contentMediaType"));
        if (hasMember(source, "default"))
            schema.defaultValue = member(source, "default");
        if (const Json &choices = member(source, "enum"); choices.is_array())
            schema.choices.emplace(choices.begin(), choices.end());
        if (hasMember(source, "const"))
            schema.choices.emplace(1, member(source, "const"));

        schema.minimum = number(source, "minimum");
        schema.maximum = number(source, "maximum");
        schema.exclusiveMinimum = number(source, "exclusiveMinimum");
        schema.exclusiveMaximum = number(source, "exclusiveMaximum");
        schema.multipleOf = number(source, "multipleOf");
        schema.minLength = size(source, "minLength");
        schema.maxLength = size(source, "maxLength");
        if (const QRegularExpression pattern(textOf(member(source, "pattern")));
            pattern.isValid() && !pattern.pattern().isEmpty())
            schema.pattern = pattern;
    }

    void fillArray(const Json &source, Schema &schema)
    {
        const bool draft7Tuple = member(source, "items").is_array();
        schema.prefixItems = children(source, draft7Tuple ? "items" : "prefixItems");
        schema.items = child(source, draft7Tuple ? "additionalItems" : "items");
        schema.contains = child(source, "contains");
        schema.uniqueItems = member(source, "uniqueItems") == true;
        schema.minItems = size(source, "minItems");
        schema.maxItems = size(source, "maxItems");
    }

    void fillObject(const Json &source, Schema &schema)
    {
        for (const auto &[name, property] : membersOf(member(source, "properties")))
            schema.properties.push_back({name, node(property)});
        for (const auto &[pattern, property] : membersOf(member(source, "patternProperties")))
            schema.patternProperties.push_back({QRegularExpression(toQString(pattern)), node(property)});
        for (const std::string_view keyword : {"dependencies", "dependentRequired", "dependentSchemas"}) {
            for (const auto &[name, dependency] : membersOf(member(source, keyword))) {
                if (dependency.is_array()) {
                    m_nodes.emplace_back().required = names(dependency);
                    schema.dependents.push_back({name, &m_nodes.back()});
                } else {
                    schema.dependents.push_back({name, node(dependency)});
                }
            }
        }
        schema.required = names(member(source, "required"));
        schema.additionalProperties = child(source, "additionalProperties");
        schema.propertyNames = child(source, "propertyNames");
        schema.minProperties = size(source, "minProperties");
        schema.maxProperties = size(source, "maxProperties");
    }

    const Json *resolve(const QString &reference) const
    {
        if (!reference.startsWith('#'))
            return nullptr;
        try {
            const QString pointer = QUrl::fromPercentEncoding(reference.mid(1).toUtf8());
            return &m_root.at(Json::json_pointer(pointer.toStdString()));
        } catch (const Json::exception &) {
            return nullptr;
        }
    }

    const Json &m_root;
    std::deque<Schema> m_nodes;
    std::unordered_map<const Json *, const Schema *> m_known;
    std::vector<std::pair<const Json *, Schema *>> m_waiting;
};

} // namespace

bool Schema::allows(JsonType type) const
{
    return types.empty() || std::ranges::find(types, type) != types.end();
}

bool Schema::isRequired(std::string_view name) const
{
    return std::ranges::find(required, name) != required.end();
}

const Schema *Schema::property(std::string_view name) const
{
    const auto found = std::ranges::find(properties, name, &Property::name);
    return found == properties.end() ? nullptr : found->schema;
}

const Schema *Schema::optionalValue() const
{
    const auto isNull = [](const Schema *branch) {
        return branch->types.size() == 1 && branch->types[0] == JsonType::Null;
    };
    if (anyOf.size() != 2 || isNull(anyOf[0]) == isNull(anyOf[1]))
        return nullptr;
    return anyOf[isNull(anyOf[0]) ? 1 : 0];
}

const Schema &Schema::shape() const
{
    const Schema *current = this;
    for (int hops = 0; hops < limits::nesting && current->types.empty() && !current->choices; ++hops) {
        const Schema *next = current->allOf.size() == 1 ? current->allOf[0] : current->optionalValue();
        if (!next)
            break;
        current = next;
    }
    return *current;
}

SchemaDocument::SchemaDocument() : m_nodes(std::make_shared<std::deque<Schema>>(1)) {}

Result<SchemaDocument> SchemaDocument::compile(const Json &source)
{
    ES_ASSIGN_OR_RETURN(std::deque<Schema> nodes, SchemaCompiler(source).run());
    SchemaDocument document;
    document.m_nodes = std::make_shared<std::deque<Schema>>(std::move(nodes));
    return document;
}

} // namespace es
