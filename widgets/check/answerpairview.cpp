#include "answerpairview.h"

#include "core/base/text.h"

namespace es {

AnswerPairView::AnswerPairView()
    : m_wrong(createCard(tr("Wrong answer"), ui::Tone::Bad)),
      m_reference(createCard(tr("Reference"), ui::Tone::Good))
{
    QHBoxLayout *row = ui::row({});
    row->setContentsMargins({});
    row->addWidget(m_wrong.widget, 1);
    row->addWidget(m_reference.widget, 1);
    setLayout(row);
    hide();
}

AnswerPairView::Card AnswerPairView::createCard(const QString &name, ui::Tone tone)
{
    const Card card{new QWidget, ui::paragraph({}, ui::Tone::Quiet, theme::Font::Small),
                    ui::label({}, tone, theme::Font::Code),
                    ui::paragraph({}, ui::Tone::Normal, theme::Font::Code)};
    card.actions->setAccessibleName(name);
    card.actions->setTextInteractionFlags(Qt::TextSelectableByMouse);
    card.reward->setAccessibleName(tr("%1's return").arg(name));
    QHBoxLayout *head = ui::row({card.caption, card.reward});
    head->setStretch(0, 1);
    ui::add(ui::panel(card.widget, "card", ui::shallowMargins, theme::unit),
            {head, card.actions, ui::stretch()});
    return card;
}

void AnswerPairView::display(const std::optional<AnswerPair> &pair)
{
    constexpr qsizetype longestShown = 320;
    setVisible(pair.has_value());
    if (!pair)
        return;
    const auto fill = [&](const Card &card, const QString &caption, double total, const QString &actions) {
        card.widget->setVisible(!actions.isEmpty());
        card.caption->setText(compose("%1 · %2", caption, pair->task));
        card.reward->setText(QString::number(total, 'f', total == 0 || std::abs(total) >= 0.1 ? 2 : 4));
        card.actions->setText(shortened(actions, longestShown));
        card.actions->setToolTip(ui::plainToolTip(actions));
    };
    fill(m_wrong, pair->isRight ? tr("Right answer") : tr("Wrong answer"), pair->wrongReturn, pair->wrong);
    fill(m_reference, tr("Reference"), pair->referenceReturn, pair->reference);
}

} // namespace es
