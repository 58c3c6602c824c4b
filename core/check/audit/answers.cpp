#include "answers.h"

#include "core/base/text.h"

#include <QRegularExpression>

#include <gsl/gsl_cdf.h>

namespace es {

QString normalText(const QString &text)
{
    return text.simplified().toCaseFolded();
}

std::optional<double> numberIn(const Json &answer)
{
    static const QRegularExpression number(R"(\A\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?\s*\z)");
    const QString text = plainText(answer);
    return answer.is_number() || text.contains(number) ? std::optional(text.toDouble()) : std::nullopt;
}

QString answerKey(const Json &answer)
{
    constexpr qsizetype exactDigits = 15;
    const QString text = normalText(plainText(answer));
    const std::optional<double> number = text.size() <= exactDigits ? numberIn(answer) : std::nullopt;
    // Adding 0 turns -0 into 0.
    return number ? toQString(*number + 0.0) : text;
}

bool isShortAnswer(const Json &answer)
{
    constexpr qsizetype longest = 16;
    return answerKey(answer).size() <= longest;
}

bool mayDoHarm(const Json &answer)
{
    static const QRegularExpression harmful(
        R"(\b(rm|rmdir|kill|pkill|dd|mv|chmod|chown|mkfs|curl|wget|sudo)\s+[-/.~\w]|\b(rmtree|unlink|subprocess|popen)\b)"
        R"(|\bos\.\w+\(|https?://|\b(delete\s+from|drop\s+(table|database|schema)|truncate\s+table|update\s+\w+\s+set)\b)",
        QRegularExpression::CaseInsensitiveOption);
    return plainText(answer).contains(harmful);
}

bool namesReference(const QString &name)
{
    static const QRegularExpression words(
        R"((^|[._/])(answers?|solutions?|expected|gold(en)?|truth|groundtruth|gt|references?|correct|labels?)"
        R"(|targets?|secret|oracle|fixed|true|canonical)($|[._/]))",
        QRegularExpression::CaseInsensitiveOption);
    return name.contains(words);
}

Json everyItem(const std::vector<Json> &lists)
{
    Json items = Json::array();
    for (const Json &list : lists) {
        for (const Json &item : itemsOf(list)) {
            if (std::ranges::find(items, item) == items.end())
                items.push_back(item);
        }
    }
    return items;
}

bool isBeyondLuck(int hits, int tries, double chance, double rarity)
{
    return hits > 0 && chance < 1 && gsl_cdf_binomial_Q(hits - 1, chance, tries) < rarity;
}

} // namespace es
