#pragma once

#include "turnview.h"

#include <QPlainTextEdit>

namespace es {

/// Shows a field as JSON, or the whole turn if the path is empty.
class JsonView : public TurnView
{
public:
    explicit JsonView(Timeline &timeline);

    void display(const View &view) override;

private:
    QPlainTextEdit *m_text;
};

} // namespace es
