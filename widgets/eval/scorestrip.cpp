#include "scorestrip.h"

#include "core/base/text.h"
#include "core/eval/runreport.h"
#include "widgets/controls/controls.h"

#include <QBoxLayout>

namespace es {

ScoreStrip::ScoreStrip(QAction *setSuccess)
    : m_row(ui::row({})),
      m_mean(addFigure(tr("Mean return"), tr("With a 95% Student's t interval. A policy's failure scores no "
                                             "more than the worst finished episode"))),
      m_success(addFigure(tr("Success"),
                          tr("The share of all episodes, including errors, with a 95% Wilson interval"))),
      m_passAtK(addFigure(
          tr("pass@k"),
          tr("The share of the tasks that at least one rollout solved, with a 95% Wilson interval"))),
      m_length(addFigure(
          tr("Length"),
          tr("Steps in an average episode. Those that the run cut off, or the environment truncated, "
             "count in the mean"))),
      m_errors(addFigure(tr("Errors"), tr("Episodes that could not be played to an end. The mean leaves out "
                                          "those in which the environment or the network failed"))),
      m_tokens(addFigure(tr("Tokens"), tr("The model's input and output tokens"))),
      m_rule(ui::button(setSuccess, {}, "link"))
{
    m_rule->setFont(theme::font(theme::Font::Small));
    m_rule->setCursor(Qt::PointingHandCursor);
    qobject_cast<QBoxLayout *>(m_success.whole->layout())->insertWidget(3, m_rule, 0, Qt::AlignLeft);
    m_row->setSpacing(theme::gap);
    // These two have the longest details.
    m_row->setStretchFactor(m_mean.whole, 6);
    m_row->setStretchFactor(m_success.whole, 6);
    setLayout(m_row);
}

ScoreStrip::Figure ScoreStrip::addFigure(const QString &title, const QString &toolTip)
{
    const Figure figure{new QWidget, ui::label(title, ui::Tone::Quiet, theme::Font::Small),
                        ui::label({}, ui::Tone::Normal, theme::Font::Figure),
                        ui::label({}, ui::Tone::Quiet, theme::Font::Small)};
    figure.whole->setToolTip(ui::plainToolTip(toolTip));
    figure.whole->setMinimumWidth(1);
    figure.detail->setWordWrap(true);
    figure.value->setAccessibleName(title);
    figure.detail->setAccessibleName(tr("%1 in detail").arg(title));
    QVBoxLayout *column = ui::column(figure.whole, 0);
    ui::add(column, {figure.title, figure.value, figure.detail, ui::stretch()});
    m_row->addWidget(figure.whole, 4);
    return figure;
}

void ScoreStrip::Figure::set(const QString &shown, const QString &qualified) const
{
    value->setText(shown);
    detail->setText(qualified);
}

void ScoreStrip::setScores(const Scores &scores, const RunSettings &settings)
{
    const Estimate &mean = scores.meanReturn;
    const bool areCopies = scores.distinct == 1 && scores.returns.size() > 1;
    const QString faults = rewardFaultsText(scores);
    QStringList details{areCopies ? tr("no interval") : intervalText(mean)};
    if (mean.hasInterval())
        details << tr("standard error %1").arg(scoreText(mean.standardError));
    if (scores.distinct && *scores.distinct < std::ssize(scores.returns))
        details << tr("%1 distinct of %2").arg(*scores.distinct).arg(scores.returns.size());
    m_mean.set(scoreText(mean.value), (details + faults.split(", ", Qt::SkipEmptyParts)).join('\n'));
    ui::setTone(m_mean.value, faults.isEmpty() ? ui::Tone::Normal : ui::Tone::Warning);
    m_success.set(percentText(scores.success.value), !scores.successRule ? tr("not known")
                                                     : areCopies         ? tr("no interval")
                                                                 : intervalText(scores.success, percentText));
    m_success.title->setText(settings.rollouts > 1 ? tr("pass@1") : tr("Success"));
    m_passAtK.title->setText(tr("pass@%1").arg(settings.rollouts));
    m_passAtK.set(percentText(scores.tasks.passAtK.value), intervalText(scores.tasks.passAtK, percentText));
    m_passAtK.whole->setVisible(settings.rollouts > 1 && scores.successRule);
    m_rule->setText(scores.successRule ? scores.successRule->caption() : tr("Set a rule"));
    m_length.set(std::isnan(scores.meanLength) ? "–" : QString::number(scores.meanLength, 'f', 1),
                 tr("%1 cut off at %2").arg(scores.cutOff).arg(settings.maxSteps)
                     + (scores.truncated > 0 ? tr("\n%1 truncated").arg(scores.truncated) : QString())
                     + (scores.stopped > 0 ? tr("\n%1 stopped").arg(scores.stopped) : QString()));
    m_errors.set(
        percentText(Estimate::ofShare(scores.errors, scores.episodes).value),
        tr("%1 of %2").arg(scores.errors).arg(scores.episodes)
            + (scores.policyFailures > 0 ? tr("\n%1 by the policy").arg(scores.policyFailures) : QString())
            + (settings.policy.isModel() || scores.invalid > 0
                   ? '\n' + counted(scores.invalid, "invalid answer")
                   : QString()));
    ui::setTone(m_errors.value, scores.errors > 0 ? ui::Tone::Bad : ui::Tone::Normal);
    m_tokens.set(toQString(scores.tokens.total()),
                 tr("%1 read\n%2 written").arg(scores.tokens.input).arg(scores.tokens.output));
    m_tokens.whole->setVisible(settings.policy.isModel());
}

} // namespace es
