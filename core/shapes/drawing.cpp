#include "drawing.h"

namespace es {

QString drawnHtmlOf(const Turn &turn)
{
    return textOf(member(*turn.drawing, "html"));
}

QString imageInHtml(const QString &html)
{
    static const QRegularExpression image(
        R"re(\A\s*<img\s[^<>]*?src="(data:image/(?:png|jpeg|gif);base64,[^"]*+)"[^<>]*>\s*\z)re");
    return image.match(html).captured(1);
}

std::vector<LegalMove> ownActionsOf(const Turn &turn, std::size_t most)
{
    constexpr qsizetype longestCaption = 32;
    std::vector<LegalMove> moves;
    for (const Json &pair : itemsOf(member(*turn.drawing, "actions"))) {
        if (moves.size() < most && itemsOf(pair).size() == 2 && pair[1].is_object())
            moves.push_back({excerpt(pair[0], longestCaption), pair[1]});
    }
    return moves;
}

} // namespace es
