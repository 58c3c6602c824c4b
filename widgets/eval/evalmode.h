#pragma once

#include "core/studio/eval/evalmodel.h"
#include "core/studio/studio.h"
#include "widgets/controls/commands.h"

#include <QStackedWidget>

class QTabBar;

namespace es {

class InspectPage;
class RunForm;

/// Scoring policies and models on the open environment, with our own harness or with Inspect AI.
class EvalMode : public QStackedWidget
{
    Q_OBJECT

public:
    EvalMode(Studio &studio, Commands &commands);

    /// Starts a run with the harness whose page is shown.
    void start();
    bool isBusy() const;

    /// Whether a command with this home belongs here. If so, its page comes to the front.
    bool reveal(QWidget *home);

signals:
    /// The window asks about unsaved files, and then calls start().
    void startWanted();
    void announced(const QString &message);
    void comparisonWanted(const es::SharedEpisode &before, const es::SharedEpisode &after);
    void editWanted(const QString &path);

protected:
    void showEvent(QShowEvent *event) override;

private:
    QTabBar *createHarnessTabs(int page);
    void layOutRunPage(Commands &commands);

    Studio &m_studio;
    EvalModel &m_eval;
    QWidget *m_runPage;
    RunForm *m_form = nullptr;
    InspectPage *m_inspectPage;
};

} // namespace es
