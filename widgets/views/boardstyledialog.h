#pragma once

#include "core/studio/play/preferences.h"

#include <QDialog>

class QGridLayout;

namespace es {

/// Sets a view's size, axes, colours and symbols. Each change shows at once and is kept. Deletes itself.
class BoardStyleDialog : public QDialog
{
    Q_OBJECT

public:
    /// `colors` has the usual colour of each cell value or layer on show.
    BoardStyleDialog(Preferences &preferences, const View &view, QMap<QString, QColor> colors,
                     QWidget *parent);

private:
    void addSize(QGridLayout *grid, const QString &name, int BoardStyle::*side);
    void addAxis(QGridLayout *grid, const QString &name, const QString &yes, const QString &no,
                 std::optional<bool> BoardStyle::*flag);
    void addLook(QGridLayout *grid, const QString &value, const QColor &usual);
    void apply();

    Preferences &m_preferences;
    const FieldPath m_path;
    BoardStyle m_style;
};

} // namespace es
