#pragma once

#include "core/shapes/moves.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/controls.h"

namespace es {

/// Four buttons, and the arrow keys, for an action that has the four directions.
class DirectionPad : public QWidget
{
    Q_OBJECT

public:
    DirectionPad(Commands &commands, QWidget *mode);

    /// With no `directions`, the pad hides and releases the arrow keys.
    void setDirections(const std::optional<Directions> &directions);
    const std::optional<Directions> &directions() const { return m_directions; }
    void setPlayable(bool playable);

signals:
    void moved(const es::Json &action);

private:
    std::optional<Directions> m_directions;
    std::array<QAction *, 4> m_moves = {};
    std::array<QPushButton *, 4> m_buttons = {};
};

} // namespace es
