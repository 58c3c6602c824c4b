#include "transcriptview.h"

#include "core/shapes/transcript.h"

namespace es {

TranscriptView::TranscriptView(Timeline &timeline)
    : TurnView(timeline, {}), m_page(new Page(tr("Transcript")))
{
    fillWith(m_page);
    connect(m_page, &Page::turnClicked, &timeline, &Timeline::setCursor);
}

void TranscriptView::display(const View & /*view*/)
{
    const SharedEpisode episode = timeline.episode();
    const int index = timeline.shownIndex();
    if (index < 0 || index >= episode->turnCount())
        return;
    const auto [first, last] = transcriptRange(*episode, index);
    qint64 bytes = episode->bytesWithoutState(0);
    for (int step = first - 1; step <= last; ++step)
        bytes += episode->bytesWithoutState(step);
    conversion.run(
        bytes > heavyBytes, [episode, index] { return transcriptDocument(*episode, index); },
        [this, index](Passages passages) { m_page->setTranscript(std::move(passages), index); });
}

} // namespace es
