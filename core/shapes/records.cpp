#include "records.h"

#include "places.h"

namespace es {

bool looksLikeRecords(const ObservedField &field)
{
    const Json &value = field.value;
    if (!value.is_structured() || value.empty() || !value.front().is_object() || !value.back().is_object())
        return false;
    return value.is_array()
           || (value.size() > 1 && !value.front().empty()
               && hasMember(value.back(), value.front().begin().key()));
}

Records::Records(const Json &value) : m_value(&value)
{
    constexpr int rowsToRead = 50;
    constexpr qsizetype mostColumns = 60;
    if (value.is_object())
        m_headings.append(QString());
    auto row = value.begin();
    for (int index = 0; index < std::min(rowCount(), rowsToRead); ++index, ++row) {
        for (const auto &entry : row->items()) {
            const QString heading = row->is_structured() ? toQString(entry.key()) : "value";
            if (m_headings.size() == mostColumns)
                break;
            if (!m_headings.contains(heading))
                m_headings.append(heading);
        }
    }
}

const Json &Records::cell(int row, int column) const
{
    const Json &record = m_value->is_array()
                             ? (*m_value)[row]
                             : (m_value->get_ref<const Json::object_t &>().begin() + row)->second;
    return !record.is_structured() && m_headings[column] == "value"
               ? record
               : valueAt(record, childPath({}, m_headings[column].toStdString()));
}

Json Records::idOf(int row, const std::string &listName) const
{
    if (m_value->is_array())
        return es::idOf((*m_value)[row], listName);
    return (m_value->get_ref<const Json::object_t &>().begin() + row)->first;
}

QString Records::text(int row, int column, qsizetype length) const
{
    if (m_value->is_object() && column == 0)
        return toQString((m_value->get_ref<const Json::object_t &>().begin() + row)->first).left(length);
    const Json &value = cell(row, column);
    return value.is_null() ? QString() : excerpt(value, length);
}

} // namespace es
