#pragma once

#include "legalmoves.h"

#include "core/shapes/moves.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/controls.h"

namespace es {

/// Buttons and the arrow keys for an action's directions, and buttons and digit keys for that field's other
/// choices.
class DirectionPad : public QWidget
{
    Q_OBJECT

public:
    DirectionPad(Commands &commands, QWidget *mode);

    /// With no `directions`, the pad hides and releases the arrow keys.
    void setDirections(const std::optional<Directions> &directions);
    const std::optional<Directions> &directions() const { return m_directions; }
    /// The digits are left alone unless `takesDigits`.
    void setPlayable(bool playable, bool takesDigits);

signals:
    void moved(const es::Json &fields);

private:
    std::optional<Directions> m_directions;
    std::array<QAction *, 4> m_moves = {};
    std::array<QPushButton *, 4> m_buttons = {};
    LegalMoves *m_others;
    QList<QAction *> m_digits;
    QLabel *m_advice;
};

} // namespace es
