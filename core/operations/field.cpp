#include "field.h"

#include "core/base/durations.h"

namespace es {

Field textField(const QString &spellings, QString &target, const QString &help)
{
    const auto read = [&target](const QString &text) {
        target = text;
        return Result<>();
    };
    return {spellings, help, Field::Arity::One, read,
            [&target] { return QStringList(target.isEmpty() ? 0 : 1, target); }};
}

Field listField(const QString &spellings, QStringList &target, const QString &help)
{
    const auto read = [&target](const QString &text) {
        target.append(text);
        return Result<>();
    };
    return {spellings, help, Field::Arity::Many, read, [&target] { return target; }};
}

Result<double> readNumber(const QString &name, const QString &text, NumberRange range, bool isWhole)
{
    bool isNumber = false;
    const double number =
        isWhole ? static_cast<double>(text.toLongLong(&isNumber)) : text.toDouble(&isNumber);
    if (isNumber && number >= range.least && number <= range.most)
        return number;
    const auto plain = [](double bound) {
        return QString::number(bound, 'f', QLocale::FloatingPointShortest);
    };
    return fail(ErrorCode::Usage,
                compose("%1 needs %2%3, not \"%4\".", name, isWhole ? "a whole number" : "a number",
                        range.most == NumberRange().most
                            ? QString()
                            : compose(" from %1 to %2", plain(range.least), plain(range.most)),
                        shortened(text, 40)));
}

Result<Json> readObject(const QString &name, const QString &text)
{
    Result<Json> value = parseJson(text);
    if (value && value->is_object())
        return value;
    return fail(ErrorCode::Usage, value ? "A JSON object is needed here." : value.error().message,
                R"(Write it like {"action": "DOWN"}, in single quotes for a shell.)", name);
}

Field secondsField(const QString &spellings, std::chrono::milliseconds &target, const QString &help,
                   double least)
{
    const auto read = [&target, least, spellings](const QString &text) {
        return readNumber(spellings, text, {least, limits::longestSeconds}, false).map([&](double seconds) {
            target = fromSeconds(seconds);
        });
    };
    const auto write = [&target] { return QStringList(toQString(toSeconds(target))); };
    return Field{spellings, help, Field::Arity::One, read, write}.ofType("SECONDS").showingDefault();
}

Field rule(std::function<Result<>(const FieldValues &)> apply)
{
    return {.rule = std::move(apply)};
}

Fields inGroup(const QString &group, Fields fields)
{
    for (Field &field : fields)
        field.group = group;
    return fields;
}

Result<> readFields(const Fields &fields, const FieldValues &given)
{
    Result<> outcome;
    for (const Field &field : fields) {
        if (outcome && field.rule)
            outcome = field.rule(given);
        for (const QString &value : given.value(field.name())) {
            if (outcome && field.read)
                outcome = field.read(field.choices.isEmpty() ? value : value.toLower());
        }
    }
    return outcome;
}

Command commandOf(const QString &verb, const Fields &fields, const Fields &defaults)
{
    QStringList words{verb};
    for (qsizetype index = 0; index < fields.size(); ++index) {
        const Field &field = fields[index];
        const QStringList values = field.write ? field.write() : QStringList();
        if (values.isEmpty() || (!field.isWrittenAlways && values == defaults[index].write()))
            continue;
        for (const QString &value : values) {
            if (!field.name().startsWith('-'))
                words << value;
            else if (field.arity == Field::Arity::Switch)
                words << field.name();
            else if (value.startsWith('-'))
                words << field.name() + '=' + value;
            else
                words << field.name() << value;
        }
    }
    return {"envctl", words};
}

} // namespace es
