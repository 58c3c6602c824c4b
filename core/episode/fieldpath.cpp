#include "fieldpath.h"

#include "core/base/text.h"

#include <charconv>

namespace es {
namespace {

/// Removes the first name from `pointer`.
std::string takeName(std::string_view &pointer)
{
    const std::string_view escaped = pointer.substr(1, pointer.find('/', 1) - 1);
    pointer.remove_prefix(escaped.size() + 1);
    if (escaped.find('~') == std::string_view::npos)
        return std::string(escaped);
    return toQString(escaped).replace("~1", "/").replace("~0", "~").toStdString();
}

std::optional<std::size_t> listIndex(const std::string &name)
{
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), index);
    return error == std::errc() && end == name.data() + name.size() ? std::optional(index) : std::nullopt;
}

} // namespace

FieldPath childPath(const FieldPath &parent, std::string_view name)
{
    FieldPath path;
    path.reserve(parent.size() + 1 + name.size());
    path.append(parent).push_back('/');
    for (const char letter : name) {
        if (letter == '~' || letter == '/')
            path += letter == '~' ? "~0" : "~1";
        else
            path += letter;
    }
    return path;
}

FieldPath parentPath(const FieldPath &path)
{
    return path.substr(0, path.rfind('/'));
}

std::string leafName(const FieldPath &path)
{
    std::string_view last = std::string_view(path).substr(parentPath(path).size());
    return last.empty() ? std::string() : takeName(last);
}

bool isAtOrBelow(const FieldPath &path, const FieldPath &ancestor)
{
    return path.starts_with(ancestor) && (path.size() == ancestor.size() || path[ancestor.size()] == '/');
}

QString pathCaption(const FieldPath &path)
{
    std::string_view rest = path;
    if (rest.starts_with("/observation/"))
        takeName(rest);
    QString caption;
    while (!rest.empty()) {
        const std::string name = takeName(rest);
        caption += compose(listIndex(name) ? "[%1]" : caption.isEmpty() ? "%1" : ".%1", name);
    }
    return caption;
}

const Json &valueAt(const Json &root, std::string_view pointer)
{
    const Json *value = &root;
    while (!pointer.empty()) {
        const std::string name = takeName(pointer);
        const std::optional<std::size_t> index = value->is_array() ? listIndex(name) : std::nullopt;
        value = index && *index < value->size() ? &(*value)[*index] : &member(*value, name);
    }
    return *value;
}

} // namespace es
