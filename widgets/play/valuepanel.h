#pragma once

#include "core/studio/play/timeline.h"

#include <QLabel>

class QPlainTextEdit;

namespace es {

class RewardTree;
class ValueTree;

/// The turn on show as trees: the observation, whatever came with the reward, and the state. Any field in
/// them can be given a view, and any number pinned.
class ValuePanel : public QWidget
{
    Q_OBJECT

public:
    explicit ValuePanel(Timeline &timeline);

    RewardTree *rewardTree() const { return m_reward; }
    /// While the transcript is on show, it has the model's output.
    void setBesideTranscript(bool isBeside);

private:
    ValueTree *createTree(const QString &name, const FieldPath &root);
    void showMenu(const FieldPath &path, const QPoint &place);
    void showValues();
    void showSelection();

    Timeline &m_timeline;
    bool m_isBesideTranscript = false;
    QLabel *m_selectionHeading;
    ValueTree *m_selection;
    QLabel *m_rewardHeading;
    RewardTree *m_reward;
    QLabel *m_wordsHeading;
    QPlainTextEdit *m_words;
    QLabel *m_appStateHeading;
    ValueTree *m_appState;
    QLabel *m_observationHeading;
    ValueTree *m_observation;
    QLabel *m_extrasHeading;
    ValueTree *m_extras;
    ValueTree *m_state;
};

} // namespace es
