#pragma once

#include "core/shapes/moves.h"
#include "core/studio/play/timeline.h"

#include <QWidget>

namespace es {

/// Draws one View of the turn that a timeline has on show.
class TurnView : public QWidget
{
    Q_OBJECT

public:
    /// Called for each turn, and whenever preferences or numbers change.
    virtual void display(const View &view) = 0;
    /// The cell values or layers that a board style can be set for, with the colours that they have unless it
    /// is.
    virtual QMap<QString, QColor> usualColors() const { return {}; }
    /// Above 1 enlarges, and 0 fits the whole picture.
    virtual void zoom(double /*factor*/) {}
    /// Whether what display() asked for is still being worked out.
    virtual bool isConverting() const { return conversion.isBusy(); }

signals:
    /// `steps` is true for a double click.
    void cellPicked(const es::PickedCell &cell, bool steps);
    void idPicked(const es::Json &id, bool steps);
    /// `move` is in UCI notation.
    void chessMovePicked(const QString &move);

protected:
    TurnView(Timeline &timeline, const QString &name);

    /// Says that the field has nothing to draw.
    void paintAbsence(const QString &what);
    /// `widget` fills the view.
    void fillWith(QWidget *widget);

    Timeline &timeline;
    /// Runs conversions that read a whole value, in the background.
    LatestOnly conversion{this};
};

} // namespace es
