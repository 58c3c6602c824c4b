// SPDX-License-Identifier: MIT
//
// Moves declared types across the ABI, in both directions.
#pragma once

#include "abi.h"
#include "fields.h"

#include <stdexcept>

namespace envstudio::detail {

class Writer
{
public:
    Writer(const es_host *host, es_sink *sink) : m_host(host), m_sink(sink) {}

    void text(std::string_view value) const { m_host->write_text(m_sink, {value.data(), value.size()}); }
    void key(std::string_view name) const { m_host->write_key(m_sink, {name.data(), name.size()}); }

    void entry(std::string_view name, std::string_view value) const
    {
        key(name);
        text(value);
    }

    void map(const auto &writeEntries) const
    {
        m_host->begin_map(m_sink);
        writeEntries();
        m_host->end_map(m_sink);
    }

    void list(const auto &writeItems) const
    {
        m_host->begin_list(m_sink);
        writeItems();
        m_host->end_list(m_sink);
    }

    template<typename T>
    void operator()(std::string_view name, const T &value, const Field &field = {}) const
    {
        if constexpr (Optional<T>) {
            if (field.omitIfEmpty && !value)
                return;
        }
        key(name);
        write(value);
    }

    template<typename T>
    void write(const T &value) const
    {
        if constexpr (std::is_same_v<T, bool>) {
            m_host->write_boolean(m_sink, value);
        } else if constexpr (Integer<T>) {
            if (std::is_unsigned_v<T> && static_cast<std::int64_t>(value) < 0)
                throw std::out_of_range("An integer is too large to send: " + std::to_string(value));
            m_host->write_integer(m_sink, static_cast<std::int64_t>(value));
        } else if constexpr (std::is_floating_point_v<T>) {
            m_host->write_number(m_sink, static_cast<double>(value));
        } else if constexpr (std::is_same_v<T, std::string>) {
            text(value);
        } else if constexpr (Choice<T>) {
            text(choices(value).at(static_cast<std::size_t>(value)));
        } else if constexpr (Optional<T>) {
            if (value)
                write(*value);
            else
                m_host->write_null(m_sink);
        } else if constexpr (List<T>) {
            list([&] {
                for (const auto &item : value)
                    write<typename T::value_type>(item);
            });
        } else if constexpr (Map<T>) {
            map([&] {
                for (const auto &item : value)
                    (*this)(item.first, item.second);
            });
        } else if constexpr (Record<T>) {
            // declare() serves reading too, so it is not const. A Writer changes nothing.
            map([&] { const_cast<T &>(value).declare(*this); });
        } else {
            rejectType<T>();
        }
    }

private:
    const es_host *m_host;
    es_sink *m_sink;
};

class Reader
{
public:
    Reader(const es_host *host, const es_value *source, std::string_view name = {})
        : m_host(host), m_source(source), m_name(name)
    {
    }

    template<typename T>
    void operator()(std::string_view name, T &value, const Field & /*field*/ = {}) const
    {
        if (const es_value *member = m_host->member(m_source, {name.data(), name.size()}))
            value = Reader(m_host, member, name).read<T>();
    }

    template<typename T>
    T read() const
    {
        T value{};
        if constexpr (std::is_same_v<T, bool>) {
            value = m_host->read_boolean(m_source) != 0;
        } else if constexpr (Integer<T>) {
            std::int64_t integer = 0;
            if (!m_host->read_integer(m_source, &integer))
                throw std::out_of_range(std::string(m_name) + " does not fit in 64 bits");
            value = static_cast<T>(integer);
        } else if constexpr (std::is_floating_point_v<T>) {
            value = static_cast<T>(m_host->read_number(m_source));
        } else if constexpr (std::is_same_v<T, std::string>) {
            value = view(m_host->read_text(m_source));
        } else if constexpr (Choice<T>) {
            std::size_t index = 0;
            while (choices(value).at(index) != view(m_host->read_text(m_source)))
                ++index;
            value = static_cast<T>(index);
        } else if constexpr (Optional<T>) {
            if (!m_host->is_null(m_source))
                value = read<typename T::value_type>();
        } else if constexpr (List<T>) {
            for (std::size_t index = 0; index < m_host->count(m_source); ++index)
                value.push_back(item(index).template read<typename T::value_type>());
        } else if constexpr (Map<T>) {
            for (std::size_t index = 0; index < m_host->count(m_source); ++index)
                value.emplace(view(m_host->key(m_source, index)),
                              item(index).template read<typename T::mapped_type>());
        } else if constexpr (Record<T>) {
            value.declare(*this);
        } else {
            rejectType<T>();
        }
        return value;
    }

private:
    static std::string_view view(es_text text) { return {text.data, text.size}; }
    Reader item(std::size_t index) const { return {m_host, m_host->item(m_source, index), m_name}; }

    const es_host *m_host;
    const es_value *m_source;
    std::string_view m_name;
};

} // namespace envstudio::detail
