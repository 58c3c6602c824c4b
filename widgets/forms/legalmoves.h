#pragma once

#include "core/shapes/moves.h"
#include "widgets/controls/controls.h"

#include <QGridLayout>

namespace es {

/// A button for each move that the observation calls legal. Hidden while there are none.
class LegalMoves : public QWidget
{
    Q_OBJECT

public:
    LegalMoves();

    void setMoves(std::vector<LegalMove> moves);

signals:
    void picked(const es::Json &fields);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void arrange();

    QGridLayout *m_grid;
    std::vector<LegalMove> m_moves;
    /// Kept from step to step, since making and styling them costs more than a frame.
    std::vector<QPushButton *> m_buttons;
    int m_columns = 0;
};

} // namespace es
