#include "summaryview.h"

#include "core/base/text.h"
#include "core/shapes/captions.h"
#include "core/shapes/overview.h"
#include "widgets/theme/theme.h"

#include <QPainter>

namespace es {

SummaryView::SummaryView(Timeline &timeline)
    : TurnView(timeline, tr("Summary")), m_page(new Page(tr("Overview")))
{
    fillWith(m_page);
}

void SummaryView::display(const View & /*view*/)
{
    const Turn &turn = timeline.shown();
    const bool usesCards = fitsOnCards(turn);
    m_page->setVisible(!usesCards);
    setAccessibleDescription(observationCaption(turn.observation()));
    update();
    if (!usesCards)
        return m_page->setPassages(overviewDocument(turn, timeline.observationSchema()));
    const Json &about = member(timeline.episode()->header().description.metadata, "description");
    m_caption = turn.step == 0 ? textOf(about) : tr("After %1").arg(actionCaption(turn.input));
    m_fields.clear();
    for (const auto &[name, value] : mainFields(turn.observation()))
        m_fields.emplace_back(name, textOf(*value).isEmpty() ? valueCaption(*value) : textOf(*value));
}

void SummaryView::paintEvent(QPaintEvent * /*event*/)
{
    if (!m_page->isHidden())
        return;
    constexpr int cardHeight = 20 * theme::unit;
    constexpr int narrowestCard = 40 * theme::unit;
    const theme::Colors &colors = theme::colors();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);

    // The first field gets a tall row to itself, and the rest share as many rows as there is room for.
    const int blockWidth = std::min(width(), 4 * narrowestCard);
    const int others = std::max(0, static_cast<int>(m_fields.size()) - 1);
    const int perRow = std::clamp(others, 1, std::max(1, blockWidth / narrowestCard));
    const int captionHeight = 2 * theme::rowHeight;
    const QFontMetrics code(theme::font(theme::Font::Code));
    const int textHeight = m_fields.empty() ? 0
                                            : code.boundingRect(0, 0, blockWidth - 2 * theme::margin, 0,
                                                                Qt::TextWordWrap, m_fields[0].second)
                                                  .height();
    const int firstHeight =
        m_fields.empty() ? 0
                         : std::max(cardHeight * 3 / 2,
                                    std::min(textHeight + 3 * theme::margin,
                                             height() - captionHeight - (others > 0 ? cardHeight : 0)));

    const int rows = std::clamp((others + perRow - 1) / perRow, 0,
                                std::max(0, (height() - captionHeight - firstHeight) / cardHeight));

    const QPoint origin((width() - blockWidth) / 2,
                        std::max(0, (height() - captionHeight - firstHeight - rows * cardHeight) / 2));

    painter.setPen(colors.quiet);
    painter.drawText(QRect(origin, QSize(blockWidth, captionHeight)), Qt::AlignCenter | Qt::TextWordWrap,
                     shortened(m_caption, 160));

    for (int index = 0; index < std::min(static_cast<int>(m_fields.size()), 1 + rows * perRow); ++index) {
        const auto &[name, value] = m_fields[index];
        const int cardWidth = blockWidth / perRow;
        const QRect place =
            index == 0 ? QRect(0, 0, cardWidth * perRow, firstHeight)
                       : QRect((index - 1) % perRow * cardWidth,
                               firstHeight + (index - 1) / perRow * cardHeight, cardWidth, cardHeight);
        const QRect card =
            place.translated(origin + QPoint(0, captionHeight)).marginsRemoved(QMargins() + theme::unit);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colors.floor);
        painter.drawRoundedRect(card, theme::radius, theme::radius);

        QRect inside = card.marginsRemoved(QMargins() + 3 * theme::unit);
        painter.setPen(colors.quiet);
        painter.setFont(theme::font(theme::Font::Body));
        painter.drawText(inside, Qt::AlignHCenter,
                         painter.fontMetrics().elidedText(name, Qt::ElideRight, inside.width()));
        inside.setTop(inside.top() + theme::margin);

        const QFont large = theme::font(theme::Font::Figure);
        const bool fitsLarge =
            QFontMetrics(large).horizontalAdvance(value) <= inside.width() && !value.contains('\n');
        painter.setPen(colors.text);
        painter.setFont(fitsLarge ? large : theme::font(theme::Font::Code));
        if (!fitsLarge)
            inside.setHeight(inside.height() / code.lineSpacing() * code.lineSpacing());
        painter.drawText(inside, fitsLarge ? int{Qt::AlignCenter} : int{Qt::TextWordWrap}, value);
    }
}

} // namespace es
