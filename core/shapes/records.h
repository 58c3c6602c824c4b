#pragma once

#include "field.h"

namespace es {

/// Recognises a list of objects, or a map of objects.
bool looksLikeRecords(const ObservedField &field);

/// Any list or map as a table. It reads cells when asked, so the value must outlive it.
class Records
{
public:
    explicit Records(const Json &value);

    int rowCount() const { return m_value->is_structured() ? static_cast<int>(m_value->size()) : 0; }
    /// The column headings, taken from the first rows. For a map, the first column holds its keys.
    const QStringList &headings() const { return m_headings; }
    QString text(int row, int column, qsizetype length) const;
    /// The id of the record, or its key in a map. Null if it has neither.
    Json idOf(int row, const std::string &listName) const;
    bool isNumber(int row, int column) const { return cell(row, column).is_number(); }

private:
    const Json &cell(int row, int column) const;

    const Json *m_value;
    QStringList m_headings;
};

} // namespace es
