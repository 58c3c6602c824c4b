#include "notice.h"

#include "core/base/text.h"
#include "widgets/theme/icons.h"

#include <QCoreApplication>
#include <QPainter>
#include <QScrollArea>
#include <QTimer>

namespace es {
namespace {

/// Paints by its `tone` property, so that it follows the theme and is sharp at any scale.
class ToneIcon : public QLabel
{
protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        const theme::Colors &colors = theme::colors();
        const QString tone = property("tone").toString();
        QPainter painter(this);
        if (tone == "good")
            theme::paintIcon(painter, "check-circle", rect(), colors.good);
        else if (tone == "quiet")
            theme::paintIcon(painter, "info-circle", rect(), colors.quiet);
        else
            theme::paintIcon(painter, "exclamation-triangle", rect(),
                             tone == "bad" ? colors.bad : colors.warning);
    }
};

} // namespace

Notice::Notice(const QString &name, QWidget *parent)
    : QWidget(parent),
      m_icon(new ToneIcon),
      m_message(ui::paragraph({}, ui::Tone::Normal, theme::Font::Strong)),
      m_hint(ui::paragraph({}, ui::Tone::Normal)),
      m_layout(new QHBoxLayout(this)),
      m_texts(new QVBoxLayout)
{
    setAccessibleName(name);
    m_icon->setFixedSize(theme::iconSize, theme::iconSize);
    m_texts->setSpacing(theme::unit);
    for (QLabel *text : {m_message, m_hint}) {
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        text->setFocusPolicy(Qt::NoFocus);
        m_texts->addWidget(text);
    }
    m_layout->setContentsMargins(3 * theme::unit, theme::gap, theme::gap, theme::gap);
    m_layout->setSpacing(3 * theme::unit);
    ui::add(m_layout, {m_icon, ui::growing(m_texts)});
    hide();
}

void Notice::display(ui::Tone tone, const QString &message, const QString &hint)
{
    constexpr qsizetype longest = 600;
    constexpr qsizetype longestTip = 4000;
    ui::setSurface(this, ui::toneName(tone));
    m_icon->setProperty("tone", ui::toneName(tone));
    m_icon->update();
    m_message->setText(shortened(message, longest));
    m_hint->setText(shortened(hint, longest));
    m_hint->setVisible(!hint.isEmpty());
    const QString whole = hint.isEmpty() ? message : message + '\n' + hint;
    setAccessibleDescription(whole);
    // A run's cautions and a plan's warnings share one notice, and the later ones must stay readable.
    const bool isCut = std::max(message.size(), hint.size()) > longest;
    setToolTip(isCut ? ui::plainToolTip(shortened(whole, longestTip)) : QString());
    show();
    // Later, because the layout has not made room yet.
    QTimer::singleShot(0, this, &Notice::scrollIntoView);
}

void Notice::scrollIntoView()
{
    QWidgetList unsettled;
    for (QWidget *above = parentWidget(); above && isVisible(); above = above->parentWidget()) {
        unsettled.append(above);
        auto *area = qobject_cast<QScrollArea *>(above);
        if (!area)
            continue;
        for (QWidget *widget : std::exchange(unsettled, {}))
            QCoreApplication::sendPostedEvents(widget, QEvent::LayoutRequest);
        area->ensureWidgetVisible(this, 0, theme::gap);
    }
}

void Notice::display(const std::optional<Error> &error)
{
    if (!error)
        return hide();
    const ui::Tone tone = error->code == ErrorCode::Cancelled ? ui::Tone::Quiet
                          : error->code == ErrorCode::Usage   ? ui::Tone::Warning
                                                              : ui::Tone::Bad;
    display(tone, error->message, (error->place + '\n' + error->hint).trimmed());
}

void Notice::displayTextFault(const Error &error)
{
    display(ui::Tone::Bad, error.message,
            tr("%1. Fix it in the text.").arg(QString(error.place).replace(':', ' ')));
}

QPushButton *Notice::addButtonBelow(QPushButton *button)
{
    m_texts->addWidget(button, 0, Qt::AlignLeft);
    return button;
}

void Notice::addButtonsBelow(std::initializer_list<QWidget *> buttons)
{
    m_texts->addLayout(ui::leftRow(buttons));
}

QPushButton *Notice::addButton(QPushButton *button)
{
    m_layout->addWidget(button);
    return button;
}

} // namespace es
