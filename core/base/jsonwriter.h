#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace es {

/// Writes JSON text from events without building a tree. Every observation goes through this class. The
/// caller must balance the begin and end calls.
class JsonWriter
{
public:
    /// Preallocates the buffer, to avoid repeated growth when the size can be estimated.
    void reserve(std::size_t bytes) { room(bytes); }

    void null() { raw("null"); }
    void boolean(bool value) { raw(value ? "true" : "false"); }
    void integer(std::int64_t value);
    /// Writes the shortest form that round-trips and stays a float in Python. NaN and infinity become null.
    void number(double value);
    /// Invalid UTF-8 is replaced.
    void string(std::string_view value);
    JsonWriter &key(std::string_view name);
    void beginList() { open('['); }
    void endList() { close(']'); }
    void beginMap() { open('{'); }
    void endMap() { close('}'); }

    /// Writes a value that is already JSON text.
    void raw(std::string_view json);
    /// Writes the members of an object that is already JSON text into the open map.
    void rawMembers(std::string_view object);

    std::string take();

private:
    /// Returns a pointer to space for `bytes` more bytes. Call finishAt() to commit what was written.
    char *room(std::size_t bytes);
    /// Like room(), but first writes the comma if the value needs one.
    char *roomForValue(std::size_t bytes);
    void finishAt(const char *end) { m_size = end - m_buffer.data(); }
    void open(char bracket);
    void close(char bracket);

    /// Kept longer than the text, since appending to a string costs a call and a check every few bytes.
    std::string m_buffer;
    std::size_t m_size = 0;
    bool m_needsComma = false;
};

} // namespace es
