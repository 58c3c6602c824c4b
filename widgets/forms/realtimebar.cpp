#include "realtimebar.h"

#include "widgets/controls/controls.h"

#include <QApplication>
#include <QIntValidator>
#include <QKeyEvent>
#include <QLabel>

namespace es {

RealTimeBar::RealTimeBar(RealTime &realTime, Commands &commands, QWidget *mode)
    : m_realTime(realTime),
      m_switch(ui::checkBox(tr("Real time"),
                            tr("From the first key on, steps follow whether or not you press one"))),
      m_rate(ui::lineEdit(tr("Steps a second"), {}, tr("Steps a second, from 1 to 60"))),
      m_toggle(commands.add(mode, CommandGroup::Playing, tr("Play in real time"), {},
                            [this] { m_switch->toggle(); }))
{
    m_switch->setFocusPolicy(Qt::TabFocus);
    m_rate->setValidator(new QIntValidator(1, 60, m_rate));
    m_rate->setFixedWidth(theme::numberColumnWidth * 2 / 3);
    ui::setStyleProperty(m_rate, "look", "compact");
    QLabel *unit = ui::label(tr("steps a second"), ui::Tone::Quiet);
    setLayout(ui::leftRow({m_switch, m_rate, unit}));
    for (QWidget *part : std::initializer_list<QWidget *>{m_rate, unit}) {
        part->hide();
        connect(m_switch, &QCheckBox::toggled, part, &QWidget::setVisible);
    }
    connect(m_switch, &QCheckBox::toggled, this, &RealTimeBar::apply);
    connect(m_rate, &QLineEdit::textChanged, this, &RealTimeBar::apply);
}

void RealTimeBar::offer(bool isOffered)
{
    m_switch->setChecked(false);
    m_rate->setPlaceholderText(QString::number(m_realTime.usualRate()));
    m_toggle->setEnabled(isOffered);
    setVisible(isOffered);
}

void RealTimeBar::apply()
{
    m_realTime.setRate(!m_switch->isChecked()         ? 0
                       : m_rate->hasAcceptableInput() ? m_rate->text().toInt()
                                                      : m_realTime.usualRate());
    // The press of a key is a shortcut, and only the application sees its release.
    if (m_realTime.isOn())
        qApp->installEventFilter(this);
    else
        qApp->removeEventFilter(this);
}

bool RealTimeBar::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if ((event->type() == QEvent::KeyRelease && !static_cast<QKeyEvent *>(event)->isAutoRepeat())
        || event->type() == QEvent::WindowDeactivate)
        m_realTime.release();
    // Later, since this event is also what clicks a button of the pad.
    if (event->type() == QEvent::MouseButtonRelease)
        QTimer::singleShot(0, &m_realTime, &RealTime::release);
    return false;
}

} // namespace es
