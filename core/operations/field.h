#pragma once

#include "core/base/childprocess.h"
#include "core/base/json.h"
#include "core/base/text.h"

#include <QMap>

#include <chrono>

namespace es {

/// What was given for each field, by Field::name(). A switch that is on has one empty value.
using FieldValues = QMap<QString, QStringList>;

/// One row of an operation's table: a flag or an argument, bound to the part of a request that it stands for.
/// The table gives the flags of envctl and their help, and turns a request back into its command.
struct Field
{
    enum class Arity { Switch, One, Many };

    /// The last of `spellings`, which is the one that is written.
    QString name() const { return spellings.section(',', -1); }

    /// Each of these returns a copy with that property set.
    Field ofType(const QString &type) const { return with(&Field::typeName, type); }
    Field oneOf(const QStringList &words) const { return with(&Field::choices, words); }
    Field excluding(const QStringList &names) const { return with(&Field::excluded, names); }
    Field orFromVariable(const QString &name) const { return with(&Field::variable, name); }
    Field required() const { return with(&Field::isRequired, true); }
    Field showingDefault() const { return with(&Field::showsDefault, true); }
    Field writtenAlways() const { return with(&Field::isWrittenAlways, true); }
    template<typename T>
    Field with(T Field::*property, const T &value) const
    {
        Field copy = *this;
        copy.*property = value;
        return copy;
    }

    /// "-n,--episodes", or "TARGET" for an argument. Empty for a rule().
    QString spellings = {};
    QString help = {};
    Arity arity = Arity::One;
    /// Called for each value that was given.
    std::function<Result<>(const QString &)> read = {};
    /// The values that would give what the request holds now.
    std::function<QStringList()> write = {};
    std::function<Result<>(const FieldValues &)> rule = {};

    QString typeName = "TEXT";
    /// The allowed values, in lower case. The user may give them in any case.
    QStringList choices = {};
    QStringList excluded = {};
    QString needed = {};
    QString variable = {};
    /// The heading in the help. Empty hides the field.
    QString group = "Options";
    bool isRequired = false;
    bool showsDefault = false;
    bool isWrittenAlways = false;
};

/// Fields are read and written in list order.
using Fields = QList<Field>;

Field textField(const QString &spellings, QString &target, const QString &help);
Field listField(const QString &spellings, QStringList &target, const QString &help);
/// Sets `target` to `value` when it is given.
template<typename T>
Field switchField(const QString &spellings, T &target, const QString &help,
                  std::type_identity_t<T> value = true)
{
    const auto read = [&target, value](const QString &) {
        target = value;
        return Result<>();
    };
    return {spellings, help, Field::Arity::Switch, read,
            [&target, value] { return QStringList(target == value ? 1 : 0, {}); }};
}

struct NumberRange
{
    double least = -std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::max();
};

/// The errors of these readers name the field.
Result<double> readNumber(const QString &name, const QString &text, NumberRange range, bool isWhole);
Result<Json> readObject(const QString &name, const QString &text);

/// `target` is a number or an optional number.
template<typename T>
Field numberField(const QString &spellings, T &target, NumberRange range, const QString &help)
{
    using Number = typename decltype(std::optional(target))::value_type;
    Field field{spellings, help};
    field.typeName = std::is_integral_v<Number> ? "INT" : "NUMBER";
    field.read = [&target, range, name = field.name()](const QString &text) {
        return readNumber(name, text, range, std::is_integral_v<Number>).map([&](double number) {
            target = static_cast<Number>(number);
        });
    };
    field.write = [&target] {
        const std::optional<Number> number = target;
        return number ? QStringList(toQString(*number)) : QStringList();
    };
    return field;
}

Field secondsField(const QString &spellings, std::chrono::milliseconds &target, const QString &help,
                   double least = 0);
/// A row that is not a flag. It runs in table order, to check or complete what the rows above it have read.
Field rule(std::function<Result<>(const FieldValues &given)> apply);
/// Puts the fields under one heading of the help.
Fields inGroup(const QString &group, Fields fields);

Result<> readFields(const Fields &fields, const FieldValues &given);
/// The envctl command with those of `fields` that differ from `defaults`, which is the same table for a new
/// request.
Command commandOf(const QString &verb, const Fields &fields, const Fields &defaults);

/// The envctl command that is equivalent to a request which names its `verb`.
template<typename Request>
Command commandFor(Request request)
{
    Request defaults;
    return commandOf(Request::verb, fieldsOf(request), fieldsOf(defaults));
}

} // namespace es
