#include "directionpad.h"

#include "core/shapes/captions.h"

#include <QGridLayout>

namespace es {

DirectionPad::DirectionPad(Commands &commands, QWidget *mode)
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
        m_moves[index] = commands.add(mode, keys[index].title, keys[index].key,
                                      [this, index] { emit moved(m_directions->actions[index]); });
        m_buttons[index] = ui::button(m_moves[index], {}, "pad");
        m_buttons[index]->setFixedHeight(theme::padButtonHeight);
        m_buttons[index]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->addWidget(m_buttons[index], keys[index].row, keys[index].column);
        grid->setColumnStretch(keys[index].column, 1);
    }
    grid->addWidget(ui::paragraph(tr("Arrow keys step at once.")), 2, 0, 1, 3);
}

void DirectionPad::setDirections(const std::optional<Directions> &directions)
{
    constexpr std::array captions{"↑ %1", "↓ %1", "← %1", "%1 →"};
    m_directions = directions;
    setVisible(directions.has_value());
    for (std::size_t index = 0; index < captions.size(); ++index) {
        m_moves[index]->setVisible(directions.has_value());
        if (directions)
            m_buttons[index]->setText(compose(captions[index], actionCaption(directions->actions[index])));
    }
}

void DirectionPad::setPlayable(bool playable)
{
    for (QAction *action : m_moves)
        action->setEnabled(m_directions && playable);
}

} // namespace es
