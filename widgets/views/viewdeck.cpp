#include "viewdeck.h"

#include "boardstyledialog.h"
#include "viewexport.h"

#include "core/base/files.h"

#include <QBuffer>

namespace es {
namespace {

QString tabTitle(const View &view)
{
    constexpr qsizetype longest = 20;
    return shortened(viewCatalogue().titleOf(view), longest);
}

QString fieldAndViewName(const View &view)
{
    const QString name = viewCatalogue().typeOf(view.kind).name;
    return view.kind == viewkind::sent ? name : ViewDeck::tr("%1 as %2").arg(pathCaption(view.path), name);
}

} // namespace

void addViewChoices(QMenu &menu, Timeline &timeline, const FieldPath &path)
{
    Preferences &preferences = timeline.preferences();
    const ChosenViews chosen = viewCatalogue().known(preferences.chosenViews());
    const auto add = [&](const QString &text, const std::optional<std::string> &kind) {
        QAction *action = menu.addAction(text, &preferences,
                                         [&preferences, path, kind] { preferences.chooseView(path, kind); });
        action->setCheckable(true);
        action->setChecked(chosen.contains(path) ? chosen.at(path) == kind : !kind);
    };
    add(ViewDeck::tr("Automatic"), std::nullopt);
    for (const ViewType &type : viewCatalogue().typesFor(timeline.shown().field(path)))
        add(type.name, type.kind);
    add(ViewDeck::tr("No view"), viewkind::hidden);
}

ViewDeck::ViewDeck(Timeline &timeline, Preferences::Pane pane)
    : m_timeline(timeline),
      m_pane(pane),
      m_tabs(ui::tabBar(pane == Preferences::Pane::First ? tr("View") : tr("Second view"), {})),
      m_menu(ui::menuButton(tr("More"),
                            tr("Other views, a view for any field, the picture's style, and exports"),
                            std::bind_front(&ViewDeck::fillMenu, this))),
      m_header(new QWidget),
      m_waiting(ui::paragraph())
{
    m_waiting->setAlignment(Qt::AlignCenter);
    addWidget(m_waiting);
    m_tabs->setElideMode(Qt::ElideRight);
    m_tabs->setFocusPolicy(Qt::TabFocus);
    QHBoxLayout *header = ui::row({m_tabs, m_menu});
    header->setSpacing(0);
    header->addStretch(1);
    m_header->setLayout(header);
    m_header->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    connect(m_tabs, &QTabBar::currentChanged, this, &ViewDeck::openTab);
    connect(&timeline, &Timeline::turnShown, this, &ViewDeck::refresh);
    connect(&timeline, &Timeline::numbersRead, this, &ViewDeck::refresh);
    connect(&timeline.preferences(), &Preferences::changed, this, &ViewDeck::refresh);
    refresh();
}

void ViewDeck::openTab(int index)
{
    if (index >= 0 && index < std::ssize(m_tabbed))
        m_timeline.preferences().setOpenView(View(m_tabbed[index]), m_pane);
}

void ViewDeck::resizeEvent(QResizeEvent * /*event*/)
{
    showTabs();
}

void ViewDeck::refresh()
{
    const Turn &turn = m_timeline.shown();
    m_menu->setEnabled(turn.exists());
    if (!turn.exists()) {
        // The last view stays until the next turn is read, so that nothing flickers.
        if (m_timeline.turnCount() > 0 && m_timeline.shownIndex() < 0)
            return;
        m_views.clear();
        showTabs();
        return setCurrentWidget(m_waiting);
    }
    m_views = m_timeline.views();
    const std::optional<View> opened = m_timeline.preferences().openView(m_pane);
    m_view = opened && std::ranges::find(m_views, *opened) != m_views.end()
                 ? *opened
                 : m_views.at(m_pane == Preferences::Pane::First ? 0 : 1);
    showTabs();
    TurnView *widget = widgetFor(m_view.kind);
    widget->display(m_view);
    setCurrentWidget(widget);
}

void ViewDeck::showTabs()
{
    // The first view, the open one, Summary and JSON always get a tab, and the next best fill up.
    const auto isFixed = [this](const View &view) {
        return view == m_views.front() || view == m_view || view.kind == viewkind::summary
               || view.path.empty();
    };
    const auto widthOf = [this](const View &view) {
        return m_tabs->fontMetrics().horizontalAdvance(tabTitle(view)) + theme::sectionGap;
    };
    auto places = mostTabs - std::ranges::count_if(m_views, isFixed);
    int room = m_header->width() - m_menu->sizeHint().width();
    for (const View &view : m_views)
        room -= isFixed(view) ? widthOf(view) : 0;
    std::vector<View> tabbed;
    std::ranges::copy_if(m_views, std::back_inserter(tabbed), [&](const View &view) {
        if (isFixed(view))
            return true;
        room -= widthOf(view);
        return places-- > 0 && room >= 0;
    });

    const QSignalBlocker blocker(m_tabs);
    if (tabbed != m_tabbed) {
        m_tabbed = std::move(tabbed);
        while (m_tabs->count() > 0)
            m_tabs->removeTab(0);
        for (const View &view : m_tabbed) {
            const int index = m_tabs->addTab(ui::withoutMnemonic(tabTitle(view)));
            const QString what = parentPath(view.path).empty() ? viewCatalogue().typeOf(view.kind).name
                                                               : fieldAndViewName(view);
            m_tabs->setTabToolTip(index, ui::plainToolTip(compose("%1 (Alt+%2)", what, index + 1)));
        }
        // A hidden tab bar does not tell its layout.
        m_tabs->updateGeometry();
    }
    m_tabs->setCurrentIndex(static_cast<int>(std::ranges::find(m_tabbed, m_view) - m_tabbed.begin()));
}

TurnView *ViewDeck::widgetFor(const std::string &kind)
{
    const ViewMaker make = viewMakerFor(kind);
    TurnView *&widget = m_widgets[make];
    if (!widget) {
        addWidget(widget = make(m_timeline));
        connect(widget, &TurnView::cellPicked, this, &ViewDeck::cellPicked);
        connect(widget, &TurnView::idPicked, this, &ViewDeck::idPicked);
        connect(widget, &TurnView::chessMovePicked, this, &ViewDeck::chessMovePicked);
        emit viewMade(widget);
        ui::orderTabs(window());
    }
    return widget;
}

void ViewDeck::fillMenu(QMenu &menu)
{
    constexpr qsizetype mostFields = 40;
    for (const View &view : m_views) {
        if (std::ranges::find(m_tabbed, view) == m_tabbed.end())
            menu.addAction(ui::withoutMnemonic(fieldAndViewName(view)), this,
                           [this, view] { m_timeline.preferences().setOpenView(view, m_pane); });
    }
    menu.addSeparator();
    QMenu *fields = menu.addMenu(tr("Show a field as"));
    for (const FieldPath root : {"/observation", "/state"}) {
        const Json &holder = m_timeline.shown().field(root);
        for (auto entry = holder.begin();
             holder.is_object() && entry != holder.end() && fields->actions().size() < mostFields; ++entry) {
            const FieldPath path = childPath(root, entry.key());
            if (!entry->is_number() && !entry->is_boolean())
                addViewChoices(*fields->addMenu(ui::withoutMnemonic(shortened(pathCaption(path), 60))),
                               m_timeline, path);
        }
    }
    fields->setEnabled(!fields->isEmpty());
    menu.addAction(tr("Size, axes and colours…"), this, &ViewDeck::editBoardStyle)
        ->setEnabled(hasBoardStyle());
    menu.addAction(tr("Save this view as PNG…"), this, &ViewDeck::savePicture);
    menu.addAction(tr("Save the episode as an animation…"), this, &ViewDeck::saveAnimation);
    menu.addActions(m_menuActions);
}

bool ViewDeck::hasBoardStyle() const
{
    return currentWidget() != m_waiting
           && viewCatalogue().typeOf(m_view.kind).genre == ViewType::Genre::Picture;
}

void ViewDeck::editBoardStyle()
{
    if (hasBoardStyle())
        (new BoardStyleDialog(m_timeline.preferences(), m_view, widgetFor(m_view.kind)->usualColors(), this))
            ->open();
}

void ViewDeck::savePicture()
{
    // Now, since a watched episode moves on while the dialog is open.
    QPixmap picture(size() * devicePixelRatio());
    picture.setDevicePixelRatio(devicePixelRatio());
    picture.fill(theme::colors().canvas);
    currentWidget()->render(&picture, {}, {}, QWidget::DrawChildren);
    ui::chooseFileToWrite(this, tr("Save the view"), tr("PNG images (*.png)"),
                          compose("step %1.png", m_timeline.shown().step),
                          [this, picture](const QString &path) {
                              QBuffer file;
                              picture.save(&file, "png");
                              const Result<> written = writeFile(path, file.data());
                              emit announced(written ? tr("Saved %1").arg(path) : written.error().summary());
                          });
}

void ViewDeck::saveAnimation()
{
    ui::chooseFileToWrite(
        this, tr("Save the animation"), tr("GIF animations (*.gif)"), "episode.gif",
        [this, episode = m_timeline.episode(), view = m_view](const QString &path) {
            emit announced(tr("Drawing the animation…"));
            m_saving.start(
                es::saveAnimation({episode, m_timeline.preferences().allLooks(), view, size()}, path),
                [this, path](const Result<> &saved) {
                    emit announced(saved ? tr("Saved %1").arg(path) : saved.error().summary());
                });
        });
}

void ViewDeck::zoom(double factor)
{
    if (auto *view = qobject_cast<TurnView *>(currentWidget()))
        view->zoom(factor);
}

} // namespace es
