#pragma once

#include "page.h"
#include "turnview.h"

namespace es {

/// The episode as a conversation, around the turn on show. A click on a step shows that turn.
class TranscriptView : public TurnView
{
    Q_OBJECT

public:
    explicit TranscriptView(Timeline &timeline);

    void display(const View &view) override;

private:
    Page *m_page;
};

} // namespace es
