#include "directionpad.h"

#include "core/shapes/captions.h"

#include <QGridLayout>

namespace es {

DirectionPad::DirectionPad(Commands &commands, QWidget *mode)
    : m_others(new LegalMoves(tr("Other moves"), "%1")), m_advice(ui::paragraph())
{
    struct Key
    {
        QString title;
        Qt::Key key;
        int row;
        int column;
    };
    const std::array<Key, 4> keys{{{tr("Move up"), Qt::Key_Up, 0, 1},
                                   {tr("Move down"), Qt::Key_Down, 1, 1},
                                   {tr("Move left"), Qt::Key_Left, 1, 0},
                                   {tr("Move right"), Qt::Key_Right, 1, 2}}};
    auto *grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(theme::gap);
    for (std::size_t index = 0; index < keys.size(); ++index) {
        m_moves[index] =
            commands.add(mode, CommandGroup::Actions, keys[index].title, keys[index].key,
                         [this, index] { emit moved(Json(m_directions->moves.at(index)->fields)); });
        m_buttons[index] = ui::button(m_moves[index], {}, "pad");
        m_buttons[index]->setFixedHeight(theme::padButtonHeight);
        m_buttons[index]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(m_buttons[index], keys[index].row, keys[index].column);
        grid->setColumnStretch(keys[index].column, 1);
    }
    grid->addWidget(m_others, 2, 0, 1, 3);
    grid->addWidget(m_advice, 3, 0, 1, 3);
    connect(m_others, &LegalMoves::picked, this, &DirectionPad::moved);
    for (int digit = 1; digit <= 9; ++digit)
        m_digits << commands.add(mode, CommandGroup::Actions, tr("Take the pad's other move %1").arg(digit),
                                 QKeySequence(Qt::Key_0 + digit),
                                 [this, digit] { emit moved(Json(m_others->moves().at(digit - 1).fields)); });
}

void DirectionPad::setDirections(const std::optional<Directions> &directions)
{
    constexpr std::array captions{"↑ %1", "↓ %1", "← %1", "%1 →"};
    // The buttons are narrow.
    static const QRegularExpression verb(R"((?i)\A(move|go|walk)[_ -])");
    m_directions = directions;
    setVisible(directions.has_value());
    for (std::size_t index = 0; index < captions.size(); ++index) {
        const std::optional<LegalMove> move = directions ? directions->moves.at(index) : std::nullopt;
        m_moves[index]->setVisible(move.has_value());
        m_buttons[index]->setVisible(move.has_value());
        if (move)
            m_buttons[index]->setText(
                ui::withoutMnemonic(compose(captions[index], QString(move->caption).remove(verb))));
    }
    m_others->setMoves(directions ? directions->others : std::vector<LegalMove>());
}

void DirectionPad::setPlayable(bool playable, bool takesDigits)
{
    for (QAction *action : m_moves)
        action->setEnabled(m_directions && playable);
    m_others->setEnabled(playable);
    const qsizetype digits =
        takesDigits ? std::min<qsizetype>(std::ssize(m_others->moves()), m_digits.size()) : 0;
    for (qsizetype index = 0; index < m_digits.size(); ++index) {
        m_digits[index]->setVisible(index < digits);
        m_digits[index]->setEnabled(playable);
    }
    m_advice->setText(digits == 0   ? tr("Arrow keys step at once.")
                      : digits == 1 ? tr("Arrow keys and 1 step at once.")
                                    : tr("Arrow keys and 1 to %1 step at once.").arg(digits));
}

} // namespace es
