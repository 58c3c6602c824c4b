// SPDX-License-Identifier: MIT
//
// Describes declared types as JSON Schema, in the shapes that Pydantic uses.
#pragma once

#include "values.h"

#include <limits>

namespace envstudio::detail {

enum class Role { Input, ResetArguments, Output };

class SchemaWriter
{
public:
    SchemaWriter(const Writer &out, Role role) : m_out(out), m_role(role) {}

    template<typename T>
    void write(const Field &field = {}) const
    {
        m_out.map([&] { keywords<T>(field); });
    }

    template<typename T>
    void operator()(std::string_view name, const T &initial, const Field &field = {})
    {
        const bool mayBeAbsent = m_role == Role::Output
                                     ? field.omitIfEmpty
                                     : Optional<T> || field.hasDefault || m_role == Role::ResetArguments;
        if (!mayBeAbsent)
            m_required.emplace_back(name);
        m_out.key(name);
        m_out.map([&] {
            keywords<T>(field);
            if (mayBeAbsent)
                m_out("default", initial);
            if (!field.about.empty())
                m_out.entry("description", field.about);
        });
    }

private:
    template<typename T>
    void keywords(const Field &field) const
    {
        if constexpr (std::is_same_v<T, bool>) {
            m_out.entry("type", "boolean");
        } else if constexpr (Integer<T>) {
            m_out.entry("type", "integer");
            integerBounds<T>(field);
        } else if constexpr (std::is_floating_point_v<T>) {
            m_out.entry("type", "number");
            bound("minimum", field.lowest ? field.lowest : std::optional<double>(field.minimum));
            bound("maximum", field.highest ? field.highest : std::optional<double>(field.maximum));
        } else if constexpr (std::is_same_v<T, std::string>) {
            m_out.entry("type", "string");
            bound("minLength", field.minimum);
            bound("maxLength", field.maximum);
        } else if constexpr (Choice<T>) {
            m_out.entry("type", "string");
            m_out.key("enum");
            m_out.list([&] {
                for (const std::string_view name : choices(T{}))
                    m_out.text(name);
            });
        } else if constexpr (Optional<T>) {
            m_out.key("anyOf");
            m_out.list([&] {
                write<typename T::value_type>(field);
                m_out.map([&] { m_out.entry("type", "null"); });
            });
        } else if constexpr (List<T>) {
            m_out.entry("type", "array");
            m_out.key("items");
            write<typename T::value_type>();
            bound("minItems", field.minimum);
            bound("maxItems", field.maximum);
        } else if constexpr (Map<T>) {
            m_out.entry("type", "object");
            m_out.key("additionalProperties");
            write<typename T::mapped_type>();
        } else if constexpr (Record<T>) {
            record<T>();
        } else {
            rejectType<T>();
        }
    }

    template<typename T>
    void record() const
    {
        SchemaWriter properties(m_out, m_role);
        m_out.entry("type", "object");
        m_out.key("properties");
        m_out.map([&] { T{}.declare(properties); });
        if (!properties.m_required.empty())
            m_out("required", properties.m_required);
        m_out("additionalProperties", false);
    }

    // Input that a narrow type cannot hold must be refused by the schema, not wrapped around.
    template<typename T>
    void integerBounds(Field field) const
    {
        if (m_role != Role::Output) {
            constexpr bool narrow = sizeof(T) < sizeof(std::int64_t);
            constexpr auto least = static_cast<std::int64_t>(+std::numeric_limits<T>::min());
            constexpr auto most = static_cast<std::int64_t>(+std::numeric_limits<T>::max());
            if ((narrow || std::is_unsigned_v<T>) && (!field.minimum || *field.minimum < least))
                field.minimum = least;
            if (narrow && (!field.maximum || *field.maximum > most))
                field.maximum = most;
        }
        bound("minimum", field.minimum);
        bound("maximum", field.maximum);
    }

    void bound(std::string_view keyword, const auto &limit) const
    {
        m_out(keyword, limit, {.omitIfEmpty = true});
    }

    Writer m_out;
    Role m_role;
    std::vector<std::string> m_required;
};

} // namespace envstudio::detail
