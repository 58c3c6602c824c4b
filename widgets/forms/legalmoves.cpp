#include "legalmoves.h"

namespace es {

LegalMoves::LegalMoves(const QString &name, QString buttonName)
    : m_buttonName(std::move(buttonName)), m_grid(new QGridLayout(this))
{
    setAccessibleName(name);
    m_grid->setContentsMargins({});
    m_grid->setSpacing(theme::unit);
    hide();
}

void LegalMoves::setMoves(std::vector<LegalMove> moves)
{
    if (moves == m_moves)
        return;
    m_moves = std::move(moves);
    while (m_buttons.size() < m_moves.size()) {
        QPushButton *button = ui::button(QString(), {}, "chip");
        button->setParent(this);
        button->setFont(theme::font(theme::Font::Code));
        button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        connect(button, &QPushButton::clicked, this,
                [this, index = m_buttons.size()] { emit picked(Json(m_moves[index].fields)); });
        m_buttons.push_back(button);
        m_columns = 0;
    }
    for (std::size_t index = 0; index < m_buttons.size(); ++index) {
        if (index < m_moves.size()) {
            m_buttons[index]->setText(ui::withoutMnemonic(m_moves[index].caption));
            ui::describe(m_buttons[index], m_buttonName.arg(m_moves[index].caption),
                         jsonText(m_moves[index].fields));
        }
        m_buttons[index]->setVisible(index < m_moves.size());
    }
    arrange();
    setVisible(!m_moves.empty());
}

void LegalMoves::setChosen(const Json &fields)
{
    for (std::size_t index = 0; index < m_moves.size(); ++index)
        ui::setStyleProperty(m_buttons[index], "chosen", m_moves[index].fields == fields);
}

void LegalMoves::resizeEvent(QResizeEvent * /*event*/)
{
    arrange();
}

void LegalMoves::arrange()
{
    constexpr int mostColumns = 7;
    const QFontMetrics metrics(theme::font(theme::Font::Code));
    int widest = 1;
    for (const LegalMove &move : m_moves)
        widest = std::max(widest, metrics.horizontalAdvance(move.caption) + theme::margin);
    const int columns =
        std::clamp(std::min(width() / widest, std::max(2, static_cast<int>(m_moves.size()))), 1, mostColumns);
    if (std::exchange(m_columns, columns) == columns)
        return;
    for (int index = 0; index < std::ssize(m_buttons); ++index) {
        m_grid->removeWidget(m_buttons[index]);
        m_grid->addWidget(m_buttons[index], index / columns, index % columns);
    }
    for (int column = 0; column < mostColumns; ++column)
        m_grid->setColumnStretch(column, column < columns ? 1 : 0);
    ui::orderTabs(window());
}

} // namespace es
