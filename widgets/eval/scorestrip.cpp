#include "scorestrip.h"

#include "core/base/text.h"
#include "core/eval/runreport.h"
#include "widgets/controls/controls.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace es {

ScoreStrip::ScoreStrip(QAction *setSuccess)
    : m_row(ui::row({})),
      m_mean(addFigure(tr("Mean return"), tr("Of all episodes but the errors, with Student's interval"))),
      m_success(addFigure(tr("Success"), tr("Of all episodes, errors too, with Wilson's interval"))),
      m_length(addFigure(
          tr("Length"),
          tr("Steps in an average episode. Those that the run cut off, or the environment truncated, "
             "count in the mean"))),
      m_errors(addFigure(tr("Errors"),
                         tr("Episodes that could not be played to an end. The mean leaves them out"))),
      m_tokens(addFigure(tr("Tokens"), tr("All that the model has read and written"))),
      m_rule(ui::button(setSuccess, {}, "link"))
{
    m_rule->setFont(theme::font(theme::Font::Small));
    m_rule->setCursor(Qt::PointingHandCursor);
    qobject_cast<QBoxLayout *>(m_success.whole->layout())->insertWidget(3, m_rule, 0, Qt::AlignLeft);
    m_row->setSpacing(theme::margin);
    setLayout(m_row);
}

ScoreStrip::Figure ScoreStrip::addFigure(const QString &title, const QString &toolTip)
{
    const Figure figure{new QWidget, ui::label({}, ui::Tone::Normal, theme::Font::Figure),
                        ui::label({}, ui::Tone::Quiet, theme::Font::Small)};
    figure.whole->setToolTip(ui::plainToolTip(toolTip));
    figure.whole->setMinimumWidth(1);
    figure.value->setAccessibleName(title);
    figure.detail->setAccessibleName(tr("%1 in detail").arg(title));
    auto *column = new QVBoxLayout(figure.whole);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(ui::label(title, ui::Tone::Quiet, theme::Font::Small));
    column->addWidget(figure.value);
    column->addWidget(figure.detail);
    column->addStretch();
    m_row->addWidget(figure.whole);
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
    m_mean.set(scoreText(mean.value),
               tr("%1\nstandard error %2").arg(intervalText(mean), scoreText(mean.standardError)));
    m_success.set(percentText(scores.success.value), intervalText(scores.success, percentText));
    m_rule->setText(scores.successRule.caption());
    m_length.set(std::isnan(scores.meanLength) ? "–" : QString::number(scores.meanLength, 'f', 1),
                 tr("%1 cut off at %2").arg(scores.cutOff).arg(settings.maxSteps)
                     + (scores.truncated > 0 ? tr("\n%1 truncated").arg(scores.truncated) : QString())
                     + (scores.stopped > 0 ? tr("\n%1 stopped").arg(scores.stopped) : QString()));
    m_errors.set(percentText(Estimate::ofShare(scores.errors, scores.episodes).value),
                 tr("%1 of %2").arg(scores.errors).arg(scores.episodes)
                     + (settings.policy.isModel() || scores.unusable > 0
                            ? '\n' + counted(scores.unusable, "unusable answer")
                            : QString()));
    ui::setTone(m_errors.value, scores.errors > 0 ? ui::Tone::Bad : ui::Tone::Normal);
    m_tokens.set(toQString(scores.tokens.total()),
                 tr("%1 read\n%2 written").arg(scores.tokens.input).arg(scores.tokens.output));
    m_tokens.whole->setVisible(settings.policy.isModel());
}

} // namespace es
