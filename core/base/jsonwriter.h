#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace es {

/// Writes JSON text from events, with no tree in between: the path of every observation. The caller
/// keeps the events balanced.
class JsonWriter
{
public:
    void null() { raw("null"); }
    void boolean(bool value) { raw(value ? "true" : "false"); }
    void integer(std::int64_t value);
    /// Shortest form that reads back equal, and stays a float in Python. NaN and infinity become null.
    void number(double value);
    /// Invalid UTF-8 is replaced.
    void string(std::string_view value);
    void key(std::string_view name);
    void beginList() { open('['); }
    void endList() { close(']'); }
    void beginMap() { open('{'); }
    void endMap() { close('}'); }

    /// A value that is JSON text already.
    void raw(std::string_view json);
    /// The members of an object that is JSON text already, into the open map.
    void rawMembers(std::string_view object);

    std::string take() { return std::exchange(m_text, {}); }

private:
    void open(char bracket);
    void close(char bracket);

    std::string m_text;
    bool m_needsComma = false;
};

} // namespace es
