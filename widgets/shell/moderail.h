#pragma once

#include <QAction>
#include <QBoxLayout>
#include <QWidget>

namespace es {

/// The column of modes at the window's left edge.
class ModeRail : public QWidget
{
    Q_OBJECT

public:
    ModeRail();

    /// `action` must be checkable, and checked while its mode is on show.
    void addMode(QAction *action, const QString &title, const QString &iconName);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    QVBoxLayout *m_layout;
};

} // namespace es
