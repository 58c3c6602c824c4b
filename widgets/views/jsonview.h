#pragma once

#include "turnview.h"

#include <QPlainTextEdit>

namespace es {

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
