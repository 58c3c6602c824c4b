#include "sampleview.h"

#include "core/base/text.h"
#include "widgets/views/page.h"

#include <QScrollBar>

namespace es {

ui::Tone toneOfSample(const InspectLog::Sample &sample)
{
    const auto has = [&](const char *value) {
        return std::ranges::find(sample.scores, value, &InspectLog::Score::value) != sample.scores.end();
    };
    return !sample.error.isEmpty() || has("incorrect") ? ui::Tone::Bad
           : has("correct")                            ? ui::Tone::Good
                                                       : ui::Tone::Normal;
}

QString verdictOfSample(const InspectLog::Sample &sample)
{
    const QStringList values = mapped(sample.scores, &InspectLog::Score::value);
    return !sample.error.isEmpty() ? QObject::tr("failed")
           : values.isEmpty()      ? QObject::tr("unscored")
                                   : shortened(values.join(", "), 60);
}

SampleView::SampleView()
    : m_verdict(ui::label({}, ui::Tone::Normal, theme::Font::Strong)),
      m_id(ui::label({}, ui::Tone::Quiet, theme::Font::Code)),
      m_facts(ui::paragraph()),
      m_error(new Notice(tr("Sample problem"))),
      m_heading(ui::heading(tr("Transcript"))),
      m_transcript(new Page(tr("Sample transcript")))
{
    m_facts->setAccessibleName(tr("Sample scores"));
    m_facts->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_verdict->setMinimumWidth(1);
    m_transcript->setPlaceholderText({});
    QHBoxLayout *head = ui::row({m_verdict});
    head->addWidget(m_id, 1, Qt::AlignRight);
    QVBoxLayout *column = ui::panel(this, "panel");
    ui::add(column, {head, m_facts, m_error, ui::spacing(), m_heading, ui::growing(m_transcript)});
    display(nullptr);
}

void SampleView::display(const InspectLog::Sample *sample)
{
    constexpr qsizetype longestFact = 200;
    for (QLabel *label : {m_verdict, m_id, m_heading})
        label->setVisible(sample != nullptr);
    m_error->display(
        sample && !sample->error.isEmpty()
            ? std::optional(Error{ErrorCode::Failed, shortened(sample->error.simplified(), 2 * longestFact)})
            : std::nullopt);
    if (!sample) {
        m_facts->setText(tr("Each sample shows here, with its score and all that was said."));
        return m_transcript->setPassages({});
    }
    const QString verdict = verdictOfSample(*sample);
    m_verdict->setText(verdict.isEmpty() || !verdict.front().isLetter()
                           ? tr("Score %1").arg(verdict)
                           : verdict.left(1).toUpper() + verdict.mid(1));
    ui::setTone(m_verdict, toneOfSample(*sample));
    m_id->setText(shortened(sample->id, 24));

    QStringList facts;
    const auto add = [&](const QString &pattern, const QString &text) {
        if (!text.isEmpty())
            facts.append(pattern.arg(shortened(text.simplified(), longestFact)));
    };
    add(tr("Target: %1"), sample->target);
    for (const InspectLog::Score &score : sample->scores) {
        if (sample->scores.size() > 1)
            add("%1", score.scorer + ": " + score.value);
        add(tr("Answer: %1"), score.answer);
    }
    for (const InspectLog::Score &score : sample->scores)
        add("%1", score.explanation == score.answer ? QString() : score.explanation);
    add(tr("Cut short by the %1 limit."), sample->limit);
    facts.removeDuplicates();
    m_facts->setText(facts.join('\n'));

    Json messages = Json::array();
    for (const InspectLog::Message &message : sample->messages)
        messages.push_back({{"role", message.role.toStdString()}, {"content", message.text.toStdString()}});
    m_transcript->setPassages(chatDocument(messages));
    m_transcript->verticalScrollBar()->setValue(0);
}

} // namespace es
