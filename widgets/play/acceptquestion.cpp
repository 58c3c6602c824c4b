#include "acceptquestion.h"

#include "core/base/text.h"
#include "widgets/controls/dialogs.h"

namespace es {

void askToAcceptReplay(QWidget *parent, const Episode &stored, const Episode &replayed,
                       const std::function<void()> &accept)
{
    const auto lastRewardOf = [](const Episode &episode) {
        return episode.turnWithoutState(episode.stepCount()).reward().value_or(0);
    };
    const double oldReward = lastRewardOf(stored);
    const double newReward = lastRewardOf(replayed);
    // The return would not show a lost win, since the cost of its steps can make it negative.
    const bool mayLoseWin = oldReward > 0 && newReward < oldReward / 2;
    const int lostSteps = stored.stepCount() - replayed.stepCount();
    if (!mayLoseWin && lostSteps <= 0)
        return accept();
    QStringList sentences;
    if (mayLoseWin)
        sentences.append(QObject::tr("The last reward was %1, and is now %2.")
                             .arg(rewardText(oldReward), rewardText(newReward)));
    if (lostSteps > 0)
        sentences.append(QObject::tr("The episode now ends at step %1, so the test would lose its last %2.")
                             .arg(replayed.stepCount())
                             .arg(counted(lostSteps, "action")));
    sentences.append(QObject::tr("To keep a test of the same outcome, play and save the episode again."));
    ui::askToChoose(parent, QObject::tr("Accept another outcome?"), sentences.join(' '),
                    {{QObject::tr("Accept it"), accept}});
}

} // namespace es
