#include "parameterfields.h"

#include "controls.h"
#include "core/base/text.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

namespace es {

namespace {

QString parameterText(const Json &value)
{
    return value.is_null()           ? QString()
           : value.is_number_float() ? toQString(value.get<double>())
                                     : plainText(value);
}

} // namespace

ParameterFields::ParameterFields(const std::vector<Field> &fields, int columns)
{
    auto *grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(theme::gap);
    grid->setVerticalSpacing(theme::unit);
    for (const Field &field : fields) {
        const auto place = static_cast<int>(m_lines.size());
        QLineEdit *line =
            m_lines.emplace_back(field.key, ui::lineEdit(field.title, {}, field.toolTip)).second;
        QLabel *title = m_titles[field.key] = ui::label(field.title, ui::Tone::Quiet);
        title->setContentsMargins(0, place < columns ? 0 : theme::unit, 0, 0);
        grid->addWidget(title, place / columns * 2, place % columns);
        grid->addWidget(line, place / columns * 2 + 1, place % columns);
        grid->setColumnStretch(place % columns, 1);
        connect(line, &QLineEdit::returnPressed, this, &ParameterFields::submitted);
    }
}

Json ParameterFields::values() const
{
    Json values = Json::object();
    for (const auto &[key, line] : m_lines) {
        const QString text = line->text().trimmed();
        bool isWhole = false;
        bool isNumber = false;
        const qint64 whole = text.toLongLong(&isWhole);
        const double number = text.toDouble(&isNumber);
        values[key] = text.isEmpty()                      ? Json()
                      : isWhole                           ? Json(whole)
                      : isNumber && std::isfinite(number) ? Json(number)
                                                          : Json(text.toStdString());
    }
    return values;
}

void ParameterFields::setValues(const Json &values)
{
    for (const auto &[key, line] : m_lines)
        line->setText(parameterText(member(values, key)));
}

void ParameterFields::setTitle(const std::string &key, const QString &title)
{
    m_titles.at(key)->setText(title);
    std::ranges::find(m_lines, key, [](const auto &line) {
        return line.first;
    })->second->setAccessibleName(title);
}

void ParameterFields::setDefaults(const Json &defaults)
{
    for (const auto &[key, line] : m_lines)
        line->setPlaceholderText(parameterText(member(defaults, key)));
}

} // namespace es
