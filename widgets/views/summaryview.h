#pragma once

#include "page.h"
#include "turnview.h"

namespace es {

/// Every field of a turn: a few short ones as large cards, and otherwise as a page.
class SummaryView : public TurnView
{
    Q_OBJECT

public:
    explicit SummaryView(Timeline &timeline);

    void display(const View &view) override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Page *m_page;
    QString m_caption;
    std::vector<std::pair<QString, QString>> m_fields;
};

} // namespace es
