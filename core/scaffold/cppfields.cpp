#include "fieldcode.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

QString pascalCase(const QString &text)
{
    static const QRegularExpression separators("[^A-Za-z0-9]+");
    QStringList words = text.toLower().split(separators, Qt::SkipEmptyParts);
    for (QString &word : words)
        word[0] = word[0].toUpper();
    return words.join(QString());
}

/// `wanted`, changed as little as it takes for C++ to allow it beside `taken`.
QString unusedIdentifier(QString wanted, QStringList &taken)
{
    static const QStringList reserved =
        QString("alignas alignof and asm auto bitand bitor bool break case catch char choices class compl "
                "concept const consteval constexpr constinit continue declare decltype default delete do "
                "double else enum errno explicit export extern false field float for friend goto if "
                "inline int linux long mutable namespace new noexcept not nullptr operator or private "
                "protected public register requires return short signed sizeof static std stderr stdin "
                "stdout struct switch template this throw true try typedef typeid typename typeof union "
                "unix unsigned using virtual void volatile while xor")
            .split(' ');
    if (wanted.isEmpty() || wanted[0].isDigit())
        wanted.prepend("Choice");
    if (reserved.contains(wanted))
        wanted += "Value";
    QString name = wanted;
    for (int number = 2; taken.contains(name); ++number)
        name = wanted + toQString(number);
    taken.append(name);
    return name;
}

/// JSON's strings are C++'s too.
QString cppLiteral(const Json &value)
{
    if (!value.is_array())
        return jsonText(value);
    return '{' + mapped(value, cppLiteral).join(", ") + '}';
}

QString fieldOptions(const FieldSpec &field)
{
    const bool isReal = field.type == FieldSpec::Type::Number;
    QStringList options;
    if (!field.description.trimmed().isEmpty())
        options.append(".about = " + jsonText(field.description.simplified().toStdString()));
    if (field.minimum)
        options.append((isReal ? ".lowest = " : ".minimum = ") + field.boundLiteral(*field.minimum));
    if (field.maximum)
        options.append((isReal ? ".highest = " : ".maximum = ") + field.boundLiteral(*field.maximum));
    return options.isEmpty() ? QString() : compose(", {%1}", options.join(", "));
}

} // namespace

QString cppStruct(const QString &name, const std::vector<FieldSpec> &fields)
{
    constexpr std::array types{"std::int64_t",
                               "double",
                               "std::string",
                               "bool",
                               "std::vector<std::int64_t>",
                               "std::vector<double>",
                               "std::vector<std::string>",
                               "std::vector<std::vector<std::int64_t>>"};
    QString enums;
    QString members;
    QString declarations;
    QStringList taken;
    for (const FieldSpec &field : fields) {
        QString type = types[static_cast<std::size_t>(field.type)];
        QString value = cppLiteral(field.firstValue());
        if (!field.choices.isEmpty()) {
            QStringList enumerators;
            QStringList texts;
            for (const QString &choice : field.choices) {
                unusedIdentifier(pascalCase(choice), enumerators);
                texts.append(jsonText(choice.toStdString()));
            }
            type = unusedIdentifier(name + pascalCase(field.name), taken);
            value = type + "::" + enumerators.first();
            enums += compose(
                "enum class %1 { %2 };\nconstexpr auto choices(%1)\n{\n    return std::array{%3};\n}\n\n",
                type, enumerators.join(", "), texts.join(", "));
        }
        const QString words = pascalCase(field.name);
        const QString member = unusedIdentifier(words.left(1).toLower() + words.mid(1), taken);
        members += compose("    %1 %2 = %3;\n", type, member, value);
        declarations += compose("        field(\"%1\", %2%3);\n", field.name, member, fieldOptions(field));
    }
    return compose("%1struct %2\n{\n%3\n    void declare(auto &field)\n    {\n%4    }\n};", enums, name,
                   members, declarations);
}

} // namespace es
