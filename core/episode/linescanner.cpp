#include "linescanner.h"

#include "fieldpath.h"

#include <simdjson.h>

namespace es {
namespace {

using Found = simdjson::simdjson_result<simdjson::dom::element>;

double numberFound(const Found &found)
{
    if (double number = 0.0; found.get(number) == simdjson::SUCCESS)
        return number;
    if (bool flag = false; found.get(flag) == simdjson::SUCCESS)
        return flag ? 1.0 : 0.0;
    return noNumber;
}

double numberBelow(const Found &found, std::string_view pointer)
{
    return numberFound(pointer.empty() ? found : found.at_pointer(pointer));
}

} // namespace

struct LineScanner::Parser
{
    simdjson::dom::parser parser;
    Found line;
};

LineScanner::LineScanner() : m_parser(std::make_unique<Parser>()) {}

LineScanner::~LineScanner() = default;

LineScanner::Kind LineScanner::scan(std::string_view line)
{
    const Found &found = m_parser->line = m_parser->parser.parse(line.data(), line.size());
    if (found.error() != simdjson::SUCCESS)
        m_parser->line = m_parser->parser.parse(withBigIntegersAsTexts(line));
    if (found["result"].is_object()) {
        const double step = numberFound(found["step"]);
        return step >= 0 && step <= std::numeric_limits<int>::max()
                       && found[step == 0 ? "reset" : "action"].error() == simdjson::SUCCESS
                   ? Kind::Turn
                   : Kind::Invalid;
    }
    if (found["state_patch"].is_array())
        return Kind::StatePatch;
    return found["state"].error() == simdjson::SUCCESS ? Kind::State : Kind::Invalid;
}

TurnFacts LineScanner::facts() const
{
    const Found &line = m_parser->line;
    const double milliseconds = numberFound(line["ms"]);
    return {static_cast<qint64>(numberFound(line["step"])), std::isnan(milliseconds) ? 0.0 : milliseconds,
            numberFound(line["result"]["reward"]), numberFound(line["return"]),
            numberFound(line["result"]["done"]) == 1.0};
}

std::string LineScanner::inputText() const
{
    std::string text;
    for (const char *name : {"reset", "action", "query"}) {
        if (simdjson::dom::element value; m_parser->line[name].get(value) == simdjson::SUCCESS)
            text += simdjson::minify(value);
    }
    return text;
}

double LineScanner::numberInResult(const std::string &pointer) const
{
    return numberBelow(m_parser->line["result"], pointer);
}

double LineScanner::numberInState(const std::string &pointer, double before) const
{
    simdjson::dom::array operations;
    if (m_parser->line["state_patch"].get(operations) != simdjson::SUCCESS)
        return numberBelow(m_parser->line["state"], pointer);
    for (const simdjson::dom::element operation : operations) {
        std::string_view path;
        if (operation["path"].get(path) == simdjson::SUCCESS && isAtOrBelow(pointer, FieldPath(path)))
            before = numberBelow(operation["value"], std::string_view(pointer).substr(path.size()));
    }
    return before;
}

} // namespace es
