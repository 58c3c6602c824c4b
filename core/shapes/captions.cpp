#include "captions.h"

#include "goal.h"
#include "pageactions.h"

#include "core/base/text.h"

#include <cmath>

namespace es {
namespace {

using Fields = std::vector<std::pair<QString, const Json *>>;

Fields fieldsOf(const Json &object, bool sorts = false)
{
    constexpr std::size_t enough = 24;
    auto members = inReadingOrder(object);
    if (!sorts)
        std::ranges::sort(members, std::less());
    Fields fields;
    for (const auto *entry : members) {
        if (entry->first != "metadata" && fields.size() < enough)
            fields.emplace_back(toQString(entry->first), &entry->second);
    }
    return fields;
}

QString fieldsCaption(const Fields &fields)
{
    QStringList parts;
    for (const auto &[name, value] : fields) {
        const bool isSmallMap = value->is_object() && value->size() == 1 && value->front().is_primitive();
        parts.append(name + ' ' + (isSmallMap ? shortened(jsonText(*value), 60) : valueCaption(*value)));
    }
    return parts.join(", ");
}

QString pageCaption(const Json &observation)
{
    constexpr qsizetype longest = 200;
    const Json &task = member(observation, "task_info");
    const QString error = pageErrorOf(observation);
    return shortened(member(task, "status") == "reached"  ? "goal reached"
                     : member(task, "status") == "failed" ? "task failed: " + textOf(member(task, "reason"))
                     : !error.isEmpty()                   ? "error: " + error
                                                          : textOf(observation["url"]),
                     longest)
        .simplified();
}

} // namespace

QString valueCaption(const Json &value)
{
    constexpr std::size_t longest = 200;
    constexpr std::size_t fewNumbers = 6;
    if (value.is_object())
        return value.empty() ? "{}" : counted(std::ssize(value), "key");
    if (value.is_array() && !value.empty() && value[0].is_array())
        return compose("%1 × %2", value.size(), value[0].size());
    if (value.is_array() && value.size() <= fewNumbers && std::ranges::all_of(value, &Json::is_number))
        return jsonText(value).replace(",", ", ");
    if (value.is_array())
        return counted(std::ssize(value), "item");
    if (const auto *text = value.get_ptr<const std::string *>(); text && text->size() > longest)
        return jsonText(shortened(toQString(text->substr(0, 4 * longest)), longest).toStdString());
    constexpr int digits = 7;
    const QString whole = jsonText(value);
    return value.is_number_float() && whole.size() > digits + 3
               ? QString::number(value.get<double>(), 'g', digits)
               : whole;
}

QString actionCaption(const Json &action)
{
    if (!action.is_object())
        return valueCaption(action);
    if (const QString tool = textOf(member(action, "tool_name")); !tool.isEmpty())
        return compose("%1(%2)", tool, fieldsCaption(fieldsOf(member(action, "arguments"))));
    if (QString onPage = pageActionCaption(action); !onPage.isEmpty())
        return onPage;
    const Fields fields = fieldsOf(action);
    if (fields.size() == 1 && fields[0].second->is_string())
        return valueCaption(*fields[0].second).mid(1).chopped(1);
    return fields.empty() ? "{}" : fieldsCaption(fields);
}

Fields mainFields(const Json &observation)
{
    if (!hasMember(observation, "tool_name"))
        return fieldsOf(observation, true);
    if (const Json &error = member(observation, "error"); !error.is_null())
        return {{"error", hasMember(error, "message") ? &member(error, "message") : &error}};
    const Json &result = member(observation, "result");
    const Json &data = hasMember(result, "data") ? member(result, "data") : result;
    return data.is_object() ? fieldsOf(data) : Fields{{"result", &data}};
}

QString observationCaption(const Json &observation)
{
    if (looksLikeWebPage(observation))
        return pageCaption(observation);
    return observation.is_object() ? fieldsCaption(mainFields(observation)) : valueCaption(observation);
}

QString durationCaption(double milliseconds)
{
    return milliseconds < 1000 ? QString::number(milliseconds, 'f', 1) + " ms"
                               : QString::number(milliseconds / 1000, 'f', 1) + " s";
}

QString rewardCaption(std::optional<double> reward)
{
    if (!reward || std::isnan(*reward))
        return "–";
    // Sums such as ten times -0.1 plus 1 leave a residue, which is not a reward.
    const double size = std::abs(*reward);
    if (size < 1e-12)
        return "0.00";
    const QString twoDecimals = QString::number(*reward, 'f', 2);
    const QString fourDigits = rewardText(*reward);
    if (size >= 1e9)
        return QString::number(*reward, 'g', 2);
    return size < 10 && fourDigits.toDouble() != twoDecimals.toDouble() ? fourDigits : twoDecimals;
}

} // namespace es
