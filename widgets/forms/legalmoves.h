#pragma once

#include "core/shapes/moves.h"
#include "widgets/controls/controls.h"

#include <QGridLayout>

namespace es {

/// A button for each of some moves or values. Hidden while there are none.
class LegalMoves : public QWidget
{
    Q_OBJECT

public:
    /// `buttonName` has %1 for a move's caption.
    LegalMoves(const QString &name, QString buttonName);
    const std::vector<LegalMove> &moves() const { return m_moves; }
    /// Shows the button with these fields as chosen.
    void setChosen(const Json &fields);

    void setMoves(std::vector<LegalMove> moves);

signals:
    void picked(const es::Json &fields);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void arrange();

    const QString m_buttonName;
    QGridLayout *m_grid;
    std::vector<LegalMove> m_moves;
    /// Kept from step to step, since making and styling them costs more than a frame.
    std::vector<QPushButton *> m_buttons;
    int m_columns = 0;
};

} // namespace es
