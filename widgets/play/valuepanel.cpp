#include "valuepanel.h"

#include "rewardtree.h"

#include "core/episode/profile.h"
#include "core/policy/policy.h"
#include "widgets/views/valuetree.h"
#include "widgets/views/viewdeck.h"

namespace es {

ValuePanel::ValuePanel(Timeline &timeline)
    : m_timeline(timeline),
      m_selectionHeading(ui::heading({})),
      m_selection(createTree(tr("Selected"), {})),
      m_rewardHeading(ui::heading(tr("Reward parts"))),
      m_reward(new RewardTree),
      m_wordsHeading(ui::heading({})),
      m_words(ui::textView(tr("Model output"))),
      m_appStateHeading(ui::heading(tr("App state"))),
      m_appState(createTree(tr("App state"), "/observation/app_state")),
      m_observationHeading(ui::heading(tr("Observation"))),
      m_observation(createTree(tr("Observation"), "/observation")),
      m_extrasHeading(ui::heading(tr("Reward and info"))),
      m_extras(createTree(tr("Reward and info"), {})),
      m_state(createTree(tr("State"), "/state"))
{
    m_appState->revealChanges();
    m_extras->hideMembers({"observation", "reward", "done", "metadata"});
    m_extras->keepOpen("/reward_parts");
    m_extras->keepOpen("/info");
    QLabel *stateHeading = ui::heading(tr("State"));
    for (QLabel *heading : {m_extrasHeading, stateHeading})
        heading->setContentsMargins(0, theme::sectionGap - theme::gap, 0, 0);
    QVBoxLayout *column = ui::panel(this, "panel");
    m_words->setFont(theme::font(theme::Font::Body));
    m_words->setFixedHeight(4 * theme::rowHeight);
    ui::add(column, {m_selectionHeading, ui::growing(m_selection, 2), m_rewardHeading, m_reward,
                     m_wordsHeading, m_words, m_appStateHeading, ui::growing(m_appState, 4),
                     m_observationHeading, ui::growing(m_observation, 2), m_extrasHeading,
                     ui::growing(m_extras), stateHeading, ui::growing(m_state), ui::stretch()});
    for (ValueTree *tree : {m_observation, m_extras, m_state}) {
        connect(tree, &ValueTree::pointed, &timeline, &Timeline::pointAt);
        connect(&timeline, &Timeline::pointedAt, tree, &ValueTree::pointAt);
        connect(tree, &ValueTree::picked, &timeline, &Timeline::valuePicked);
    }
    connect(&timeline, &Timeline::selectionChanged, this, &ValuePanel::showSelection);
    connect(&timeline, &Timeline::turnShown, this, &ValuePanel::showValues);
    showValues();
}

ValueTree *ValuePanel::createTree(const QString &name, const FieldPath &root)
{
    auto *tree = new ValueTree(name, root);
    connect(tree, &ValueTree::menuWanted, this, &ValuePanel::showMenu);
    return tree;
}

void ValuePanel::setBesideTranscript(bool isBeside)
{
    if (std::exchange(m_isBesideTranscript, isBeside) != isBeside)
        showValues();
}

void ValuePanel::showMenu(const FieldPath &path, const QPoint &place)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const SharedJson value = m_timeline.shown().sharedField(path);
    if (numberOf(*value)) {
        const bool isPinned = std::ranges::count(m_timeline.preferences().pins(), path) > 0;
        menu->addAction(isPinned ? tr("Unpin from the plot") : tr("Pin to the plot"), this,
                        [this, path, isPinned] { m_timeline.preferences().setPinned(path, !isPinned); });
    } else {
        addViewChoices(*menu->addMenu(tr("Show as")), m_timeline, path);
    }
    menu->addAction(tr("Copy the value"), this, [this, value] {
        compute(this, isHeavy(*value), [value] { return plainText(*value); }, &ui::copyText);
    });
    menu->popup(place);
}

void ValuePanel::showSelection()
{
    const FieldPath &path = m_timeline.selection();
    const SharedJson value = m_timeline.shown().sharedField(path);
    const bool isShown = !path.empty() && path != "/observation" && value->is_structured();
    m_selectionHeading->setVisible(isShown);
    m_selection->setVisible(isShown);
    if (!isShown)
        return;
    m_selectionHeading->setText(tr("Selected · %1").arg(shortened(pathCaption(path), 24)).toUpper());
    m_selection->setRoot(path);
    m_selection->setValues(value, m_timeline.previous().sharedField(path));
}

void ValuePanel::showValues()
{
    showSelection();
    const Turn &turn = m_timeline.shown();
    const Turn &previous = m_timeline.previous();
    const bool isPage = looksLikeWebPage(turn.observation());
    const bool hasAppState = isPage && !turn.field("/observation/app_state").empty();
    m_appStateHeading->setVisible(hasAppState);
    m_appState->setVisible(hasAppState);
    m_observationHeading->setContentsMargins(0, hasAppState ? theme::sectionGap - theme::gap : 0, 0, 0);
    if (hasAppState)
        m_appState->setValues(turn.sharedField("/observation/app_state"),
                              previous.sharedField("/observation/app_state"));
    // The page's view has these, and they change with every step.
    m_observation->hideMembers(isPage ? std::vector<std::string>{"html", "screenshot", "axtree_txt",
                                                                 "app_state", "metadata", "open_pages_urls",
                                                                 "active_page_index"}
                                      : std::vector<std::string>());
    m_observation->setValues(turn.sharedField("/observation"), previous.sharedField("/observation"));
    m_extras->setValues(turn.result, previous.result);
    m_state->setValues(turn.state, previous.state);
    const bool hasExtras = m_extras->model()->rowCount() > 0;
    m_extrasHeading->setVisible(hasExtras);
    m_extras->setVisible(hasExtras);

    const bool hasParts = m_reward->showParts(turn);
    m_rewardHeading->setVisible(hasParts);
    m_reward->setVisible(hasParts);

    const QString words = m_isBesideTranscript ? QString() : noteText(turn.note);
    const Json &tokens = member(turn.note, "tokens");
    m_wordsHeading->setText(
        (tokens.is_null() ? tr("The policy said")
                          : tr("The model said · %1 + %2 tokens")
                                .arg(plainText(member(tokens, "input")), plainText(member(tokens, "output"))))
            .toUpper());
    m_words->setPlainText(words);
    m_wordsHeading->setVisible(!words.isEmpty());
    m_words->setVisible(!words.isEmpty());
}

} // namespace es
