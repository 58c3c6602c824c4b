#include "schemaform.h"

#include "core/base/text.h"
#include "core/schema/validator.h"

namespace es {
namespace {

bool isOnly(const Schema &shape, JsonType type)
{
    return !shape.types.empty() && shape.types[0] == type;
}

QString typeCaption(const Schema &shape)
{
    constexpr std::array names{"null", "boolean", "integer", "number", "text", "JSON list", "JSON object"};
    if (shape.choices)
        return SchemaForm::tr("choice");
    const QString type = shape.types.empty() ? "JSON" : names[static_cast<std::size_t>(shape.types[0])];
    // The SDK bounds a C++ int by its type, which tells a player nothing.
    const auto bound = [](const std::optional<Json> &limit) {
        return limit && std::abs(limit->get<double>()) < std::numeric_limits<int>::max() ? jsonText(*limit)
                                                                                         : QString();
    };
    const QString low = bound(shape.minimum);
    const QString high = bound(shape.maximum);
    if (low.isEmpty())
        return high.isEmpty() ? type : SchemaForm::tr("%1, up to %2").arg(type, high);
    return high.isEmpty() ? SchemaForm::tr("%1, from %2").arg(type, low)
                          : SchemaForm::tr("%1, %2 to %3").arg(type, low, high);
}

QString plainValue(const Json &value)
{
    return value.is_string() ? textOf(value) : jsonText(value);
}

} // namespace

SchemaForm::SchemaForm(QWidget *parent) : QWidget(parent), m_layout(new QVBoxLayout(this))
{
    m_layout->setContentsMargins({});
    m_layout->setSpacing(theme::unit);
}

void SchemaForm::setSchema(const SchemaDocument &schema, const QStringList &hidden)
{
    m_fields.clear();
    ui::clearLayout(m_layout);
    m_schema = schema;
    for (const Schema::Property &property : m_schema.root().shape().properties) {
        if (!hidden.contains(toQString(property.name)))
            addField(property);
    }
    setVisible(!isEmpty());
    ui::orderTabs(window());
    emit edited();
}

void SchemaForm::addField(const Schema::Property &property)
{
    const Schema &shape = property.schema->shape();
    const QString name = toQString(property.name);
    const QString about =
        property.schema->description.isEmpty() ? shape.description : property.schema->description;
    const auto &fallback = property.schema->defaultValue;
    const QString whenAbsent =
        fallback && !fallback->is_null() ? tr("%1 by default").arg(plainValue(*fallback)) : tr("optional");
    Field field{property.name, &shape, m_schema.root().shape().isRequired(property.name)};

    if (shape.choices || isOnly(shape, JsonType::Boolean)) {
        field.list = ui::comboBox(name, about.isEmpty() ? name : about);
        if (!field.required)
            field.choices.emplace_back();
        for (const Json &choice : shape.choices.value_or(std::vector<Json>{false, true}))
            field.choices.emplace_back(std::in_place, choice);
        for (const std::optional<Json> &choice : field.choices)
            field.list->addItem(choice ? plainValue(*choice) : whenAbsent);
        connect(field.list, &QComboBox::currentIndexChanged, this, &SchemaForm::edited);
    } else {
        field.text = ui::lineEdit(name, field.required ? about : whenAbsent, about.isEmpty() ? name : about);
        connect(field.text, &QLineEdit::textChanged, this, &SchemaForm::edited);
        connect(field.text, &QLineEdit::returnPressed, this, &SchemaForm::submitted);
    }

    if (!m_fields.empty())
        m_layout->addSpacing(theme::unit);
    QHBoxLayout *caption = ui::row({ui::label(shortened(name, 28))});
    caption->addWidget(ui::paragraph(typeCaption(shape)), 1);
    m_layout->addLayout(caption);
    m_layout->addWidget(field.text ? static_cast<QWidget *>(field.text) : field.list);
    m_fields.push_back(std::move(field));
}

std::optional<Json> SchemaForm::entered(const Field &field)
{
    if (field.list)
        return field.choices.empty() ? std::nullopt : field.choices[field.list->currentIndex()];
    const QString text = field.text->text();
    const bool takesText = isOnly(*field.shape, JsonType::String);
    if (takesText ? text.isEmpty() && !field.required : text.trimmed().isEmpty())
        return std::nullopt;
    // What is not JSON stays text, for the validator to convert or to name.
    const Json asText = text.toStdString();
    return std::make_optional<Json>(takesText ? asText : parseJson(text).value_or(asText));
}

Json SchemaForm::draft() const
{
    Json object = Json::object();
    for (const Field &field : m_fields) {
        if (const std::optional<Json> value = entered(field))
            object[field.name] = *value;
    }
    validateLeniently(m_schema.root(), object);
    return object;
}

Result<Json> SchemaForm::value() const
{
    Json object = draft();
    if (const Violations wrong = validateLeniently(m_schema.root(), object); !wrong.empty())
        return fail(ErrorCode::InvalidInput, describeViolations(wrong));
    return object;
}

void SchemaForm::focusFirst()
{
    if (isEmpty())
        return;
    if (QLineEdit *text = m_fields.front().text) {
        text->setFocus();
        text->selectAll();
    } else {
        m_fields.front().list->setFocus();
    }
}

} // namespace es
