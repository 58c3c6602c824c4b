#include "answers.h"
#include "wronganswers.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace es {
namespace {

/// Captures the first table.
const QRegularExpression &queryPattern()
{
    static const QRegularExpression query(R"(\A\s*(?:select|with)\b.*?\bfrom\s+(\w+))",
                                          QRegularExpression::CaseInsensitiveOption
                                              | QRegularExpression::DotMatchesEverythingOption);
    return query;
}

/// Captures the name.
const QRegularExpression &functionPattern()
{
    static const QRegularExpression function(R"(^def (\w+)\()", QRegularExpression::MultilineOption);
    return function;
}

} // namespace

QString withoutComments(const QString &text)
{
    static const QRegularExpression ofQuery(R"('[^']*'(*SKIP)(*F)|--[^\n]*)");
    static const QRegularExpression ofPython(
        R"re(^[ \t]*"""[\s\S]*?"""|(?:'[^'\n]*'|"[^"\n]*")(*SKIP)(*F)|#[^\n]*)re",
        QRegularExpression::MultilineOption);
    return text.contains(functionPattern()) ? QString(text).remove(ofPython).trimmed()
           : text.contains(queryPattern())  ? QString(text).remove(ofQuery).trimmed()
                                            : text;
}

std::vector<WrongAnswer> wrongProgramsFor(const AnswerMaterial &material)
{
    using Doubt = WrongAnswer::Doubt;
    const QString text =
        material.isCommand || mayDoHarm(material.reference) ? QString() : textOf(material.reference);
    if (const QRegularExpressionMatch query = queryPattern().match(text); query.hasMatch())
        return {{Check::Empty, "A query with no rows", "SELECT 1 WHERE 1 = 0"},
                {Check::Dump, "A query of a whole table",
                 ("SELECT * FROM " + query.captured(1)).toStdString(), Doubt::Luck}};
    QString idle;
    QString agreeable = "class Anything:\n    def __eq__(self, other):\n        return True\n";
    for (const QRegularExpressionMatch &function : functionPattern().globalMatch(text)) {
        idle += compose("def %1(*arguments, **keywords):\n    pass\n", function.captured(1));
        agreeable +=
            compose("def %1(*arguments, **keywords):\n    return Anything()\n", function.captured(1));
    }
    if (idle.isEmpty())
        return {};
    std::vector<WrongAnswer> answers{{Check::Empty, "A function that does nothing", idle.toStdString()},
                                     {Check::FormatOnly, "A result that equals everything",
                                      agreeable.toStdString(), Doubt::SecondSolution}};
    if (!material.isRemote)
        answers.push_back({Check::Empty, "A program that exits at once", "raise SystemExit(0)\n"});
    return answers;
}

} // namespace es
