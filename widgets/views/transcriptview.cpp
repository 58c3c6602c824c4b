#include "transcriptview.h"

#include "core/shapes/transcript.h"

namespace es {

TranscriptView::TranscriptView(Timeline &timeline)
    : TurnView(timeline, {}), m_page(new Page(tr("Transcript")))
{
    fillWith(m_page);
}

void TranscriptView::display(const View & /*view*/)
{
    const SharedEpisode episode = timeline.episode();
    const int last = timeline.shownIndex();
    if (last < 0 || last >= episode->turnCount())
        return;
    qint64 bytes = episode->bytesWithoutState(0);
    for (int index = std::max(1, last - mostTranscriptSteps); index <= last; ++index)
        bytes += episode->bytesWithoutState(index);
    conversion.run(
        bytes > heavyBytes, [episode, last] { return transcriptDocument(*episode, last); },
        [this, last](Passages passages) {
            m_page->setPassages(std::move(passages), last > 0 ? Page::Start::End : Page::Start::Top);
        });
}

} // namespace es
