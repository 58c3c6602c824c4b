#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace es {

/// Writes JSON text from events, with no tree in between: the path of every observation. The caller
/// keeps the events balanced.
class JsonWriter
{
public:
    /// Saves growing step by step, where the size can be guessed.
    void reserve(std::size_t bytes) { room(bytes); }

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

    std::string take();

private:
    /// Where `bytes` more can be written. They count once finishAt() is told where they end.
    char *room(std::size_t bytes);
    /// The same, after the comma that a value needs.
    char *roomForValue(std::size_t bytes);
    void finishAt(const char *end) { m_size = end - m_buffer.data(); }
    void open(char bracket);
    void close(char bracket);

    /// Longer than the text, since appending to a string costs a call and a check for every few bytes.
    std::string m_buffer;
    std::size_t m_size = 0;
    bool m_needsComma = false;
};

} // namespace es
