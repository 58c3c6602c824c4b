#pragma once

#include "page.h"
#include "turnview.h"

namespace es {

/// Chat, terminal output, a tool's result, Markdown, code or plain text.
class DocumentView : public TurnView
{
public:
    explicit DocumentView(Timeline &timeline);

    void display(const View &view) override;

private:
    Page *m_page;
};

} // namespace es
