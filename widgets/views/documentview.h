#pragma once

#include "page.h"
#include "turnview.h"

#include <QPlainTextEdit>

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

/// A field, or with an empty path the whole turn.
class JsonView : public TurnView
{
public:
    explicit JsonView(Timeline &timeline);

    void display(const View &view) override;

private:
    QPlainTextEdit *m_text;
};

} // namespace es
