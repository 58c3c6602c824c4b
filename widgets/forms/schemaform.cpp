#include "schemaform.h"

#include "groupeditors.h"

namespace es {

SchemaForm::SchemaForm(std::function<bool(const std::string &)> isSecret)
    : m_context{std::move(isSecret),
                [this] {
                    settle();
                    emit edited();
                },
                [this] { emit submitted(); }}
{
    setLayout(ui::row({}));
    setSchema({}, {});
}

void SchemaForm::setSchema(const SchemaDocument &schema, const QStringList &hidden, const Json &source)
{
    m_context.published = member(source, "properties");
    constexpr int mostEditors = 400;
    delete m_root;
    m_schema = schema;
    m_context.hidden = hidden;
    m_context.budget = mostEditors;
    const FieldSlot slot{m_context, m_schema.root(), tr("action")};
    const bool isUnion = slot.shape().properties.empty() && !slot.branches().empty();
    m_root = isUnion ? static_cast<FieldEditor *>(new UnionEditor(slot)) : new ObjectEditor(slot);
    layout()->addWidget(m_root);
    m_root->show();
    m_widgetCount = 0;
    settle();
    emit edited();
}

bool SchemaForm::isEmpty() const
{
    return ui::tabStopsOf(m_root).isEmpty();
}

Json SchemaForm::draft() const
{
    return m_root->value().value_or(Json::object());
}

void SchemaForm::setDraft(const Json &value)
{
    m_root->setValue(std::make_optional<Json>(value));
    settle();
}

Result<> SchemaForm::check()
{
    const QString problem = m_root->check(FieldEditor::Missing::Mark);
    return problem.isEmpty() ? Result<>() : fail(ErrorCode::InvalidInput, problem);
}

void SchemaForm::settle()
{
    m_root->check(FieldEditor::Missing::Ignore);
    if (const qsizetype count = findChildren<QWidget *>().size();
        std::exchange(m_widgetCount, count) != count)
        ui::orderTabs(window());
}

void SchemaForm::focusFirst()
{
    const QWidgetList stops = ui::tabStopsOf(m_root);
    if (stops.isEmpty())
        return;
    stops.first()->setFocus();
    if (auto *line = qobject_cast<QLineEdit *>(stops.first()))
        line->selectAll();
}

} // namespace es
