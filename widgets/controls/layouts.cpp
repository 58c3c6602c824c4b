#include "controls.h"

#include "followzoom.h"

#include <QApplication>
#include <QEvent>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTimer>

// The part of controls.h that arranges widgets.
namespace es::ui {
namespace {

/// Asks for its content's current height, and keeps the focused widget in sight. QScrollArea caches the first
/// height, and follows the focus only on Tab.
class FittingScrollArea : public QScrollArea
{
public:
    FittingScrollArea()
    {
        connect(qApp, &QApplication::focusChanged, this, &FittingScrollArea::revealFocusSoon);
    }

    // ~QWidget() emits focusChanged after this subclass has been destroyed.
    ~FittingScrollArea() override { qApp->disconnect(this); }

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

    void resizeEvent(QResizeEvent *event) override
    {
        QScrollArea::resizeEvent(event);
        revealFocusSoon();
    }

    void showEvent(QShowEvent *event) override
    {
        QScrollArea::showEvent(event);
        // Content that shrinks while it is hidden tells nobody.
        QCoreApplication::postEvent(this, new QEvent(QEvent::LayoutRequest));
    }

private:
    void revealFocusSoon()
    {
        // Scrolling between press and release would take a button from under the pointer.
        if (isAncestorOf(QApplication::focusWidget()) && !QGuiApplication::mouseButtons())
            QTimer::singleShot(0, this, &FittingScrollArea::revealFocus);
    }

    void revealFocus()
    {
        QWidget *focused = QApplication::focusWidget();
        if (!widget() || !widget()->isAncestorOf(focused))
            return;
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        const int top = focused->mapTo(widget(), QPoint()).y();
        // The top goes last, and so wins in a widget that is taller than the room.
        for (const int edge : {top + focused->height(), top})
            ensureVisible(0, edge, 0, theme::unit);
    }
};

} // namespace

QSplitter *splitter(const QString &name, Qt::Orientation orientation, std::initializer_list<QWidget *> parts)
{
    auto *made = new QSplitter(orientation);
    made->setObjectName(name);
    made->setHandleWidth(1);
    made->setChildrenCollapsible(false);
    for (QWidget *part : parts)
        made->addWidget(part);
    return made;
}

QStackedWidget *tabPages(QTabBar *tabs, std::initializer_list<QWidget *> pages)
{
    auto *made = new QStackedWidget;
    for (QWidget *page : pages)
        made->addWidget(page);
    QObject::connect(tabs, &QTabBar::currentChanged, made, &QStackedWidget::setCurrentIndex);
    return made;
}

QVBoxLayout *column(QWidget *widget, int spacing)
{
    auto *layout = new QVBoxLayout(widget);
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    return layout;
}

QVBoxLayout *panel(QWidget *widget, const char *surface, const QMargins &margins, int spacing)
{
    setSurface(widget, surface);
    QVBoxLayout *layout = column(widget, spacing);
    layout->setContentsMargins(margins);
    return layout;
}

QWidget *scrollingPanel(QWidget *content)
{
    auto *area = new FittingScrollArea;
    // The panel does not scroll sideways, so its content must never be wider than the viewport.
    content->setMinimumWidth(1);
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
    // Its labels and buttons have no room to spare at 100%.
    followZoom(left, [left] {
        left->setMinimumWidth(theme::zoom() > 100 ? theme::zoomed(theme::sidePanelWidth - theme::sectionGap)
                                                  : theme::narrowestPanel);
    });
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
    QVBoxLayout *column = panel(widget, "panel", shallowMargins, theme::unit);
    add(column, {header, growing(pages)});
    for (QStackedWidget *stack : {pages, tools})
        QObject::connect(tabs, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
}

QWidget *emptyState(const QString &title, const QString &advice, std::initializer_list<QWidget *> waysOn)
{
    auto *made = new QWidget;
    QVBoxLayout *column = panel(made, "canvas");
    add(column, {stretch(2), aligned(label(title, Tone::Normal, theme::Font::Title), Qt::AlignHCenter),
                 aligned(label(advice, Tone::Quiet), Qt::AlignHCenter), spacing()});
    QHBoxLayout *buttons = row(waysOn);
    buttons->setAlignment(Qt::AlignHCenter);
    add(column, {buttons, stretch(3)});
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

QHBoxLayout *leftRow(std::initializer_list<QWidget *> widgets)
{
    QHBoxLayout *layout = row(widgets);
    layout->addStretch();
    return layout;
}

QWidget *tabTools(std::initializer_list<QWidget *> widgets)
{
    QHBoxLayout *layout = row(widgets);
    layout->insertStretch(0);
    auto *made = new QWidget;
    made->setLayout(layout);
    return made;
}

LayoutItem spacing(int size)
{
    return {size, 0};
}

LayoutItem stretch(int share)
{
    return {0, share};
}

LayoutItem growing(LayoutItem item, int share)
{
    item.stretch = share;
    return item;
}

LayoutItem aligned(LayoutItem item, Qt::Alignment alignment)
{
    item.alignment = alignment;
    return item;
}

void add(QBoxLayout *layout, std::initializer_list<LayoutItem> items)
{
    for (const LayoutItem &item : items) {
        if (item.widget)
            layout->addWidget(item.widget, item.stretch, item.alignment);
        else if (item.layout)
            layout->addLayout(item.layout, item.stretch);
        else if (item.space > 0)
            layout->addSpacing(item.space);
        else
            layout->addStretch(item.stretch);
    }
}

void clearLayout(QLayout *layout)
{
    while (const std::unique_ptr<QLayoutItem> item{layout->takeAt(0)}) {
        if (item->layout())
            clearLayout(item->layout());
        delete item->widget();
    }
}

} // namespace es::ui
