#include "json.h"

#include "quickjson.h"
#include "text.h"

#include <QRegularExpression>

#include <charconv>
#include <vector>

namespace es {
namespace {

/// These mark a big integer. The number is random, so that no real text or value contains it.
constexpr std::uint64_t bigIntegerSubtype = 7'316'209'484'125'733'059;
constexpr std::string_view bigIntegerPrefix = "integer-7316209484125733059:";

bool exceeds64Bits(std::string_view digits)
{
    std::int64_t negative = 0;
    std::uint64_t positive = 0;
    const char *begin = std::to_address(digits.begin());
    const char *end = std::to_address(digits.end());
    return (digits.starts_with('-') ? std::from_chars(begin, end, negative)
                                    : std::from_chars(begin, end, positive))
               .ec
           == std::errc::result_out_of_range;
}

void turnBigIntegersIntoTexts(Json &value)
{
    if (isBigInteger(value))
        value =
            std::string(bigIntegerPrefix) + std::string(value.get_binary().begin(), value.get_binary().end());
    for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item)
        turnBigIntegersIntoTexts(*item);
}

/// Builds a Json from parser events. nlohmann's own builder searches every earlier key for each new one,
/// and copies a whole object whenever it grows.
class JsonBuilder final : public nlohmann::json_sax<Json>
{
public:
    explicit JsonBuilder(int deepest) : m_deepest(deepest) {}

    Json root;
    QString problem;
    /// How many bytes the parser had read when it found an error.
    std::size_t stoppedAt = 0;
    bool hasOverflowed = false;

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t &text) override
    {
        return text.find_first_not_of("-0123456789") == string_t::npos ? add(bigInteger(text)) : add(value);
    }
    bool string(string_t &value) override
    {
        return value.starts_with(bigIntegerPrefix) ? add(bigInteger(value.substr(bigIntegerPrefix.size())))
                                                   : add(std::move(value));
    }
    bool binary(binary_t & /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }

    bool key(string_t &name) override
    {
        m_open.back().keys.push_back(std::move(name));
        return true;
    }

    bool end_array() override
    {
        Json list(std::move(m_open.back().values));
        m_open.pop_back();
        return add(std::move(list));
    }

    bool end_object() override
    {
        constexpr std::size_t worthIndexing = 32;
        auto &[keys, values] = m_open.back();
        Json object = Json::object();
        auto &members = object.get_ref<Json::object_t &>();
        members.reserve(keys.size());
        std::unordered_map<std::string_view, Json *> index;
        for (std::size_t position = 0; position < keys.size(); ++position) {
            if (keys.size() < worthIndexing) {
                members[keys[position]] = std::move(values[position]);
                continue;
            }
            Json *&slot = index[keys[position]];
            if (!slot)
                slot = &members.emplace_back(keys[position], nullptr).second;
            *slot = std::move(values[position]);
        }
        m_open.pop_back();
        return add(std::move(object));
    }

    bool parse_error(std::size_t position, const std::string & /*token*/,
                     const Json::exception &exception) override
    {
        constexpr int numberOverflow = 406;
        stoppedAt = position;
        hasOverflowed = exception.id == numberOverflow;
        return false;
    }

private:
    struct Container
    {
        std::vector<std::string> keys;
        Json::array_t values;
    };

    bool open()
    {
        if (std::ssize(m_open) == m_deepest) {
            problem = compose("nested deeper than the limit of %1 levels", m_deepest);
            return false;
        }
        m_open.emplace_back();
        return true;
    }

    bool add(Json value)
    {
        if (m_open.empty())
            root = std::move(value);
        else
            m_open.back().values.push_back(std::move(value));
        return true;
    }

    const int m_deepest;
    std::vector<Container> m_open;
};

const Json *findMember(const Json &object, std::string_view key)
{
    if (object.is_object()) {
        for (const auto &[name, value] : object.get_ref<const Json::object_t &>()) {
            if (name == key)
                return &value;
        }
    }
    return nullptr;
}

/// Says where the parser stopped. Its own messages speak of tokens and literals.
QString syntaxProblem(std::string_view text, std::size_t stoppedAt)
{
    constexpr qsizetype shown = 30;
    if (toQString(text).trimmed().isEmpty())
        return "the text is empty.";
    if (stoppedAt > text.size())
        return "the text ends before its value is complete.";
    const QString read = toQString(text.substr(0, stoppedAt));
    const QString line = read.section('\n', -1);
    const QString place = read.contains('\n')
                              ? compose("line %1, column %2", read.count('\n') + 1, line.size())
                              : compose("column %1", line.size());
    return compose("it cannot be read at %1, at the end of: %2", place, line.right(shown));
}

} // namespace

Json bigInteger(std::string_view digits)
{
    return Json::binary({digits.begin(), digits.end()}, bigIntegerSubtype);
}

long double approximateValueOf(const Json &bigInteger)
{
    return std::strtold(dumpJson(bigInteger).c_str(), nullptr);
}

std::string withBigIntegersAsTexts(std::string_view json)
{
    std::string result;
    for (bool isInText = false; !json.empty();) {
        const bool isNumber = !isInText && (json[0] == '-' || (json[0] >= '0' && json[0] <= '9'));
        const std::string_view token = json.substr(0, isNumber ? json.find_first_not_of("-+.eE0123456789")
                                                      : json[0] == '\\' ? 2
                                                                        : 1);
        isInText = isInText != (token == "\"");
        if (isNumber && token.find_first_not_of("0123456789", 1) == std::string_view::npos
            && exceeds64Bits(token))
            result.append(1, '"').append(bigIntegerPrefix).append(token).append(1, '"');
        else
            result.append(token);
        json.remove_prefix(token.size());
    }
    return result;
}

Result<Json> parseJson(std::string_view text, int deepest)
{
    // The parser would take a NUL for the end, and ignore what follows.
    if (text.find('\0') != std::string_view::npos)
        return fail(ErrorCode::InvalidInput, "Invalid JSON: it contains a NUL byte");
    if (std::optional<Json> value = parseSmallJson(text, deepest))
        return std::move(*value);
    JsonBuilder builder(deepest);
    if (Json::sax_parse(text.data(), text.data() + text.size(), &builder))
        return std::move(builder.root);
    // The parser refuses an integer that is too large even for a double.
    if (JsonBuilder again(deepest);
        builder.hasOverflowed && Json::sax_parse(withBigIntegersAsTexts(text), &again))
        return std::move(again.root);
    return fail(ErrorCode::InvalidInput,
                "Invalid JSON: "
                    + (builder.hasOverflowed       ? "a number is too large."
                       : builder.problem.isEmpty() ? syntaxProblem(text, builder.stoppedAt)
                                                   : builder.problem));
}

Result<Json> parseJson(const QString &text)
{
    return parseJson(std::string_view(text.toStdString()));
}

std::string dumpJson(const Json &value, int indent)
{
    const auto dump = [indent](const Json &json) {
        return json.dump(indent, ' ', false, Json::error_handler_t::replace);
    };
    static const std::string subtype = std::to_string(bigIntegerSubtype);
    std::string text = dump(value);
    if (text.find(subtype) == std::string::npos)
        return text;
    Json withTexts = value;
    turnBigIntegersIntoTexts(withTexts);
    static const QRegularExpression quoted(compose(R"re("%1(-?\d+)")re", bigIntegerPrefix));
    return toQString(dump(withTexts)).replace(quoted, R"(\1)").toStdString();
}

QString jsonText(const Json &value, int indent)
{
    return toQString(dumpJson(value, indent));
}

const Json &member(const Json &object, std::string_view key)
{
    static const Json absent;
    const Json *found = findMember(object, key);
    return found ? *found : absent;
}

const Json::array_t &itemsOf(const Json &list)
{
    static const Json::array_t none;
    return list.is_array() ? list.get_ref<const Json::array_t &>() : none;
}

const Json::object_t &membersOf(const Json &object)
{
    static const Json::object_t none;
    return object.is_object() ? object.get_ref<const Json::object_t &>() : none;
}

bool hasMember(const Json &object, std::string_view key)
{
    return findMember(object, key) != nullptr;
}

const Json *MemberIndex::find(std::string_view key, std::size_t likelyPosition)
{
    if (likelyPosition < m_object.size()) {
        if (const auto &[name, value] = *(m_object.begin() + static_cast<std::ptrdiff_t>(likelyPosition));
            name == key)
            return &value;
    }
    if (m_byKey.empty()) {
        m_byKey.reserve(m_object.size());
        for (const auto &[name, value] : m_object)
            m_byKey.emplace(name, &value);
    }
    const auto found = m_byKey.find(key);
    return found == m_byKey.end() ? nullptr : found->second;
}

std::string stringOf(const Json &value)
{
    return value.is_string() ? value.get_ref<const std::string &>() : std::string();
}

QString textOf(const Json &value)
{
    return value.is_string() ? toQString(value.get_ref<const std::string &>()) : QString();
}

bool isEmptyText(const Json &value)
{
    return value.is_string() && value.get_ref<const std::string &>().empty();
}

QString plainText(const Json &value)
{
    return value.is_string() ? textOf(value) : jsonText(value);
}

Json jsonList(const QStringList &texts)
{
    return mapped<Json::array_t>(texts, &QString::toStdString);
}

QStringList textsOf(const Json &list)
{
    return mapped(list, textOf);
}

bool sameJson(const Json &left, const Json &right)
{
    if (!left.is_structured() || left.type() != right.type())
        return left == right;
    if (left.size() != right.size())
        return false;
    if (left.is_array())
        return std::equal(left.begin(), left.end(), right.begin(), sameJson);

    MemberIndex counterparts(right);
    std::size_t position = 0;
    for (auto entry = left.begin(); entry != left.end(); ++entry) {
        const Json *other = counterparts.find(entry.key(), position++);
        if (!other || !sameJson(*entry, *other))
            return false;
    }
    return true;
}

} // namespace es
