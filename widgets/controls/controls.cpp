#include "controls.h"

#include "widgets/theme/icons.h"

#include <QAction>
#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QStylePainter>
#include <QStyledItemDelegate>

namespace es::ui {
namespace {

/// Elides its text, which QComboBox cuts off, and paints its arrow, which a style sheet could only take from
/// an image file that would not follow the theme.
class ComboBox : public QComboBox
{
protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        constexpr int side = 3 * theme::unit;
        QStyleOptionComboBox option;
        initStyleOption(&option);
        const QRect field =
            style()->subControlRect(QStyle::CC_ComboBox, &option, QStyle::SC_ComboBoxEditField, this);
        option.currentText = fontMetrics().elidedText(option.currentText, Qt::ElideRight, field.width());
        QStylePainter painter(this);
        painter.drawComplexControl(QStyle::CC_ComboBox, option);
        painter.drawControl(QStyle::CE_ComboBoxLabel, option);
        theme::paintIcon(painter, "chevron-down",
                         QRect(width() - 2 * side, (height() - side) / 2, side, side), theme::colors().quiet);
    }
};

/// Qt gives Enter to a button only in a dialog.
class EnterButton : public QPushButton
{
public:
    using QPushButton::QPushButton;

protected:
    void keyPressEvent(QKeyEvent *event) override
    {
        const bool isEnter =
            (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
            && !event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::ShiftModifier);
        if (!isEnter)
            return QPushButton::keyPressEvent(event);
        // A key that is held would go on to press the Cancel that takes this button's place.
        if (!event->isAutoRepeat())
            click();
    }
};

/// Outlines a view that has the focus, since an empty view has no row to highlight. A border would move the
/// rows.
class FocusRing : public QWidget
{
public:
    explicit FocusRing(QWidget *view) : QWidget(view)
    {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        hide();
        view->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        const QEvent::Type type = event->type();
        if (type == QEvent::FocusIn || type == QEvent::Resize) {
            setGeometry(parentWidget()->rect());
            raise();
        }
        if (type == QEvent::FocusIn || type == QEvent::FocusOut)
            setVisible(type == QEvent::FocusIn);
        return false;
    }

    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme::colors().accent);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), theme::unit, theme::unit);
    }
};

class RowDelegate : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return QStyledItemDelegate::sizeHint(option, index).expandedTo({0, theme::rowHeight})
               + QSize(theme::gap, 0);
    }

protected:
    void initStyleOption(QStyleOptionViewItem *option, const QModelIndex &index) const override
    {
        const theme::Colors &colors = theme::colors();
        const std::array byTone{colors.text, colors.quiet, colors.good, colors.warning, colors.bad};
        QStyledItemDelegate::initStyleOption(option, index);
        // The whole row is selected, so no cell of it stands out.
        option->state.setFlag(QStyle::State_HasFocus, option->state.testFlag(QStyle::State_HasFocus)
                                                          && !option->state.testFlag(QStyle::State_Selected));
        const auto tone = index.data(ToneRole).toUInt();
        option->palette.setColor(QPalette::Text, byTone.at(tone));
        // A style sheet gives all selected text one colour, so a warning's cell is drawn as not selected.
        if (tone > static_cast<unsigned>(Tone::Quiet) && option->state.testFlag(QStyle::State_Selected)) {
            option->state.setFlag(QStyle::State_Selected, false);
            option->backgroundBrush = colors.selection;
        }
    }
};

} // namespace

const char *toneName(Tone tone)
{
    constexpr std::array names{"normal", "quiet", "good", "warning", "bad"};
    return names[static_cast<std::size_t>(tone)];
}

void setStyleProperty(QWidget *widget, const char *property, const QVariant &value)
{
    if (widget->property(property) == value)
        return;
    widget->setProperty(property, value);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
    }
}

void setSurface(QWidget *widget, const char *surface)
{
    widget->setAttribute(Qt::WA_StyledBackground);
    setStyleProperty(widget, "surface", surface);
}

void setTone(QLabel *label, Tone tone)
{
    setStyleProperty(label, "tone", toneName(tone));
}

void showText(QLabel *label, const QString &text)
{
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

void copyText(const QString &text)
{
    QGuiApplication::clipboard()->setText(text);
}

QString plainToolTip(const QString &text)
{
    constexpr qsizetype longestLine = 80;
    if (text.isEmpty())
        return {};
    return QString("<p style='white-space: %1'>%2</p>")
        .arg(text.size() > longestLine ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

QString withoutMnemonic(QString text)
{
    return text.replace('&', "&&");
}

QString placeWithin(const QString &place, const QString &folder)
{
    for (const QString &start : {folder + '/', QFileInfo(folder).canonicalFilePath() + '/'}) {
        if (start.size() > 1 && place.startsWith(start))
            return place.mid(start.size());
    }
    return place;
}

void describe(QWidget *widget, const QString &name, const QString &toolTip)
{
    widget->setAccessibleName(name);
    widget->setToolTip(plainToolTip(toolTip));
}

QLabel *label(const QString &text, Tone tone, theme::Font font)
{
    auto *made = new QLabel;
    made->setTextFormat(Qt::PlainText);
    made->setText(text);
    made->setFont(theme::font(font));
    made->setProperty("tone", toneName(tone));
    return made;
}

QLabel *paragraph(const QString &text, Tone tone, theme::Font font)
{
    QLabel *made = label(text, tone, font);
    made->setWordWrap(true);
    made->setMinimumWidth(1);
    return made;
}

QLabel *heading(const QString &text)
{
    QLabel *made = label(text.toUpper(), Tone::Quiet, theme::Font::Heading);
    made->setMinimumWidth(1);
    return made;
}

QPushButton *button(const QString &text, const QString &toolTip, const char *look)
{
    auto *made = new EnterButton(withoutMnemonic(text));
    describe(made, text, toolTip);
    made->setFocusPolicy(Qt::TabFocus);
    made->setProperty("look", look);
    return made;
}

QPushButton *button(QAction *action, const QString &text, const char *look)
{
    QPushButton *made = button(text.isEmpty() ? action->text() : text, action->toolTip(), look);
    made->setEnabled(action->isEnabled());
    QObject::connect(action, &QAction::enabledChanged, made, &QWidget::setEnabled);
    QObject::connect(made, &QPushButton::clicked, action, &QAction::trigger);
    return made;
}

QPushButton *buttonWhileEnabled(QAction *action, const QString &text)
{
    QPushButton *made = button(action, text);
    QObject::connect(action, &QAction::enabledChanged, made, &QWidget::setVisible);
    return made;
}

void setCaption(QPushButton *button, const QString &text)
{
    button->setText(withoutMnemonic(text));
    button->setAccessibleName(text);
}

void showUnfolded(QPushButton *button, bool isUnfolded)
{
    button->setText((isUnfolded ? "▾ " : "▸ ") + withoutMnemonic(button->accessibleName()));
}

QPushButton *menuButton(const QString &text, const QString &toolTip, std::function<void(QMenu &)> fill)
{
    QPushButton *made = button(text, toolTip, "flat");
    auto *menu = new QMenu(made);
    made->setText(withoutMnemonic(text) + " ▾");
    made->setMenu(menu);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fill = std::move(fill)] {
        menu->clear();
        qDeleteAll(menu->findChildren<QMenu *>(Qt::FindDirectChildrenOnly));
        fill(*menu);
    });
    return made;
}

QLineEdit *lineEdit(const QString &name, const QString &placeholder, const QString &toolTip)
{
    auto *made = new QLineEdit;
    describe(made, name, toolTip);
    made->setPlaceholderText(placeholder);
    // Qt would silently cut what is pasted at 32,767 characters.
    made->setMaxLength(std::numeric_limits<int>::max());
    return made;
}

QCheckBox *checkBox(const QString &text, const QString &toolTip)
{
    auto *made = new QCheckBox(text);
    describe(made, text, toolTip);
    return made;
}

QComboBox *comboBox(const QString &name, const QString &toolTip)
{
    auto *made = new ComboBox;
    describe(made, name, toolTip);
    made->setItemDelegate(new RowDelegate(made));
    made->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return made;
}

QTabBar *tabBar(const QString &name, const QStringList &tabs)
{
    auto *made = new QTabBar;
    made->setAccessibleName(name);
    made->setDrawBase(false);
    made->setExpanding(false);
    made->setUsesScrollButtons(false);
    for (const QString &tab : tabs)
        made->addTab(tab);
    return made;
}

QPlainTextEdit *textView(const QString &name, QPlainTextEdit::LineWrapMode wrapping)
{
    auto *made = new QPlainTextEdit;
    made->setLineWrapMode(wrapping);
    // A space at the end of a wrapped line may reach past the edge.
    if (wrapping != QPlainTextEdit::NoWrap)
        made->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    made->setAccessibleName(name);
    made->setReadOnly(true);
    made->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    made->setFont(theme::font(theme::Font::Code));
    made->document()->setDocumentMargin(0);
    return made;
}

void styleItems(QAbstractItemView *view, const QString &name)
{
    view->setAccessibleName(name);
    view->setItemDelegate(new RowDelegate(view));
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view->setFocusPolicy(Qt::TabFocus);
    new FocusRing(view);
}

void styleRows(QTreeView *view, const QString &name)
{
    styleItems(view, name);
    view->setRootIsDecorated(false);
    view->setUniformRowHeights(true);
    view->setAllColumnsShowFocus(true);
    view->setHeaderHidden(true);
    view->header()->setStretchLastSection(false);
}

} // namespace es::ui
