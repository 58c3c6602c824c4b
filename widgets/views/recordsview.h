#pragma once

#include "turnview.h"

#include "core/shapes/records.h"
#include "widgets/controls/rowtable.h"

namespace es {

/// A list or map as a table, however long.
class RecordsView : public TurnView
{
public:
    explicit RecordsView(Timeline &timeline);

    void display(const View &view) override;

private:
    SharedJson m_value = share(nullptr);
    Records m_records{*m_value};
    std::string m_name;
    RowTable *m_table;
};

} // namespace es
