#pragma once

#include "core/studio/play/comparison.h"

#include "widgets/controls/commands.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/rowtable.h"

#include <QCheckBox>

namespace es {

/// Two episodes side by side, step by step, with the list of what differs.
class ComparePage : public QWidget
{
    Q_OBJECT

public:
    ComparePage(Comparison &comparison, Commands &commands);

    void open(const SharedEpisode &left, const SharedEpisode &right);

signals:
    void closed();
    void announced(const QString &message);

protected:
    bool event(QEvent *event) override;

private:
    QWidget *createSide(Timeline &timeline);
    QWidget *createDifferences();
    QPushButton *addButton(const QString &text, const QString &title, const QKeySequence &key,
                           std::function<void()> run);
    void applyRules();
    void refresh();

    Commands &m_commands;
    Comparison &m_comparison;
    Notice *m_summary;
    RowTable *m_differences;
    QCheckBox *m_idsAndTimes;
    QLineEdit *m_ignored;
};

} // namespace es
