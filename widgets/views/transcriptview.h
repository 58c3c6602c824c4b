#pragma once

#include "page.h"
#include "turnview.h"

namespace es {

/// The episode as a conversation, up to the turn on show.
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
