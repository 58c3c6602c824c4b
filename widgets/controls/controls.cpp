#include "controls.h"

#include "widgets/theme/icons.h"

#include <QAction>
#include <QFileInfo>
#include <QHeaderView>
#include <QPainter>
#include <QScrollArea>
#include <QStackedWidget>
#include <QStyledItemDelegate>

namespace es::ui {
namespace {

/// A style sheet can only take its arrow from an image file, which could not follow the theme.
class ComboBox : public QComboBox
{
protected:
    void paintEvent(QPaintEvent *event) override
    {
        constexpr int side = 3 * theme::unit;
        QComboBox::paintEvent(event);
        QPainter painter(this);
        theme::paintIcon(painter, "chevron-down",
                         QRect(width() - 2 * side, (height() - side) / 2, side, side), theme::colors().quiet);
    }
};

/// Asks for the height of its content, where Qt's remembers the first one.
class FittingScrollArea : public QScrollArea
{
public:
    QSize sizeHint() const override
    {
        return {theme::narrowestPanel, std::max(widget()->heightForWidth(viewport()->width()),
                                                widget()->minimumSizeHint().height())};
    }

protected:
    bool eventFilter(QObject *watched, QEvent *event) override
    {
        if (watched == widget()
            && (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize))
            updateGeometry();
        return QScrollArea::eventFilter(watched, event);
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
        option->palette.setColor(QPalette::Text, byTone.at(index.data(ToneRole).toUInt()));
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
    auto *made = new QPushButton(withoutMnemonic(text));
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

QPlainTextEdit *textView(const QString &name)
{
    auto *made = new QPlainTextEdit;
    made->setAccessibleName(name);
    made->setReadOnly(true);
    made->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    made->setFont(theme::font(theme::Font::Code));
    made->document()->setDocumentMargin(0);
    return made;
}

QSplitter *splitter(const QString &name, Qt::Orientation orientation)
{
    auto *made = new QSplitter(orientation);
    made->setObjectName(name);
    made->setHandleWidth(1);
    made->setChildrenCollapsible(false);
    return made;
}

QVBoxLayout *panel(QWidget *widget, const char *surface)
{
    setSurface(widget, surface);
    auto *layout = new QVBoxLayout(widget);
    layout->setContentsMargins(theme::margin, theme::margin, theme::margin, theme::margin);
    layout->setSpacing(theme::gap);
    return layout;
}

QWidget *scrollingPanel(QWidget *content)
{
    auto *area = new FittingScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setFocusPolicy(Qt::NoFocus);
    area->setMinimumWidth(theme::narrowestPanel);
    return area;
}

QSplitter *threeColumns(const QString &name, QWidget *left, QWidget *middle, QWidget *right, int sideWidth)
{
    QSplitter *columns = splitter(name, Qt::Horizontal);
    for (QWidget *column : {left, middle, right}) {
        column->setMinimumWidth(theme::narrowestPanel);
        columns->addWidget(column);
    }
    columns->setStretchFactor(1, 1);
    columns->setSizes({sideWidth, sideWidth, sideWidth});
    return columns;
}

void layOutTabs(QWidget *widget, QTabBar *tabs,
                std::initializer_list<std::pair<QWidget *, QWidget *>> pagesAndTools)
{
    auto *pages = new QStackedWidget;
    auto *tools = new QStackedWidget;
    for (const auto &[page, itsTools] : pagesAndTools) {
        pages->addWidget(page);
        tools->addWidget(itsTools);
    }
    tools->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    QHBoxLayout *header = row({tabs, tools});
    header->setStretch(1, 1);
    QVBoxLayout *column = panel(widget, "panel");
    column->setContentsMargins(theme::margin, theme::gap, theme::margin, theme::gap);
    column->setSpacing(theme::unit);
    column->addLayout(header);
    column->addWidget(pages, 1);
    for (QStackedWidget *stack : {pages, tools})
        QObject::connect(tabs, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
}

QWidget *emptyState(const QString &title, const QString &advice, std::initializer_list<QWidget *> waysOn)
{
    auto *made = new QWidget;
    QVBoxLayout *column = panel(made, "canvas");
    column->addStretch(2);
    column->addWidget(label(title, Tone::Normal, theme::Font::Title), 0, Qt::AlignHCenter);
    column->addWidget(label(advice, Tone::Quiet), 0, Qt::AlignHCenter);
    column->addSpacing(theme::gap);
    QHBoxLayout *buttons = row(waysOn);
    buttons->setAlignment(Qt::AlignHCenter);
    column->addLayout(buttons);
    column->addStretch(3);
    return made;
}

QHBoxLayout *row(std::initializer_list<QWidget *> widgets)
{
    auto *layout = new QHBoxLayout;
    layout->setContentsMargins({});
    layout->setSpacing(theme::gap);
    for (QWidget *widget : widgets)
        layout->addWidget(widget);
    return layout;
}

void clearLayout(QLayout *layout)
{
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        if (item->layout())
            clearLayout(item->layout());
        delete item->widget();
    }
}

void styleItems(QAbstractItemView *view, const QString &name)
{
    view->setAccessibleName(name);
    view->setItemDelegate(new RowDelegate(view));
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view->setFocusPolicy(Qt::TabFocus);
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
