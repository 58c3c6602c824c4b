#include "sentrequestview.h"

namespace es {

SentRequestView::SentRequestView(Timeline &timeline)
    : TurnView(timeline, {}), m_page(new Page(tr("As sent to the model")))
{
    fillWith(m_page);
}

void SentRequestView::display(const View & /*view*/)
{
    const SharedEpisode episode = timeline.episode();
    const int index = timeline.shownIndex();
    if (index < 0 || index >= episode->turnCount())
        return;
    conversion.run(
        episode->bytes() > heavyBytes,
        [episode, index, next = timeline.nextModel()] { return sentRequestDocument(*episode, index, next); },
        [this](Passages passages) { m_page->setPassages(std::move(passages)); });
}

} // namespace es
