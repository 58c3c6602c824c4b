#pragma once

#include "page.h"
#include "turnview.h"

namespace es {

/// What a model was sent for the step on show: see sentRequestDocument().
class SentRequestView : public TurnView
{
public:
    explicit SentRequestView(Timeline &timeline);

    void display(const View &view) override;

private:
    Page *m_page;
};

} // namespace es
