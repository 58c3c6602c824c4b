#include "pagecommands.h"

#include "core/studio/play/browserchoice.h"
#include "widgets/controls/dialogs.h"
#include "widgets/views/viewdeck.h"
#include "widgets/views/webpageview.h"

#include <QAction>

namespace es {

PageCommands::PageCommands(PagePlay &play, OpenTarget &openTarget, ViewDeck &deck, Commands &commands,
                           QWidget *mode, QAction *reset)
    : QObject(&deck), m_openTarget(openTarget), m_deck(deck), m_play(play)
{
    const auto addForView = [&](const QString &title, const char *keys, void (WebPageView::*run)()) {
        m_forLooking.append(commands.add(mode, CommandGroup::Page, title, QKeySequence(keys), [this, run] {
            (static_cast<WebPageView *>(m_deck.currentWidget())->*run)();
        }));
    };
    addForView(tr("Page: go to an address"), "Alt+D", &WebPageView::focusAddress);
    addForView(tr("Page: choose an element in the tree"), "Alt+T", &WebPageView::focusTree);
    addForView(tr("Page: type into it"), "Alt+I", &WebPageView::focusPicture);
    addForView(tr("Page: show or hide the outlines"), "Alt+O", &WebPageView::toggleOutlines);
    m_enlarge = commands.add(mode, CommandGroup::Page, tr("Page: enlarge it, or bring the panels back"),
                             Qt::Key_F11, [] {});
    m_enlarge->setCheckable(true);
    m_forLooking.append(m_enlarge);

    m_forActing.append(
        commands.add(mode, CommandGroup::Page, tr("Page: scroll down"), {}, [this] { m_play.scroll(true); }));
    m_forActing.append(
        commands.add(mode, CommandGroup::Page, tr("Page: scroll up"), {}, [this] { m_play.scroll(false); }));
    for (const auto &[name, key] : {std::pair("Enter", "\n"), {"Tab", "\t"}, {"Escape", "\x1b"}})
        m_forActing.append(commands.add(mode, CommandGroup::Page, tr("Page: press %1").arg(name), {},
                                        [this, keys = QString(key)] { m_play.type(keys); }));
    m_chooseBrowser = commands.add(mode, CommandGroup::Page, tr("Choose the browser's program…"), {},
                                   [this, mode, reset] { askForBrowser(mode->window(), reset); });

    connect(&deck, &ViewDeck::viewMade, this, [this](TurnView *made) {
        if (auto *view = qobject_cast<WebPageView *>(made))
            view->makePlayable(m_play, m_enlarge);
    });
    connect(&deck, &ViewDeck::currentChanged, this, &PageCommands::refresh);
    connect(&openTarget.play(), &PlayModel::statusChanged, this, &PageCommands::refresh);
    refresh();
}

void PageCommands::askForBrowser(QWidget *parent, QAction *reset)
{
    ui::askForText(parent,
                   {tr("Choose the browser"),
                    tr("The path or name of Chromium or Chrome, for environments that drive a browser. Left "
                       "empty, it is searched for."),
                    tr("Browser's program"), chosenBrowser(m_openTarget.user().settings),
                    tr("Use this browser")},
                   [this, reset](const QString &program) {
                       return setChosenBrowser(m_openTarget.user().settings, program).map([&] {
                           if (isMissingBrowser(m_openTarget.play().problemOf(Request::Kind::Reset)))
                               reset->trigger();
                       });
                   });
}

void PageCommands::refresh()
{
    const bool isOnShow = qobject_cast<WebPageView *>(m_deck.currentWidget()) != nullptr;
    if (!isOnShow)
        m_enlarge->setChecked(false);
    for (QAction *action : std::as_const(m_forLooking))
        action->setEnabled(isOnShow);
    for (QAction *action : std::as_const(m_forActing))
        action->setEnabled(isOnShow && m_play.canAct());
}

} // namespace es
