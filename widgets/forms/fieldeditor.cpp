#include "fieldeditor.h"

#include "groupeditors.h"
#include "scalareditors.h"

#include "core/base/text.h"
#include "core/schema/validator.h"

#include <QRegularExpression>
#include <QScopedValueRollback>

namespace es {
namespace {

bool hasStructure(const Schema *schema)
{
    const Schema &shape = schema->shape();
    return !shape.properties.empty()
           || (!shape.types.empty() && (shape.allows(JsonType::Object) || shape.allows(JsonType::Array)));
}

bool wantsManyLines(const FieldSlot &slot)
{
    static const QRegularExpression names("(^|_)(code|script|source|program|command|content|response|body|"
                                          "sql|patch|diff|prompt|reasoning|explanation|action_str)$",
                                          QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression described(R"(\b(python|source code|sql|markdown|multi-?line)\b)",
                                              QRegularExpression::CaseInsensitiveOption);
    constexpr std::size_t longestLine = 200;
    const Schema &shape = slot.shape();
    if (shape.maxLength)
        return *shape.maxLength > longestLine;
    return shape.format.startsWith("text") || slot.name.contains(names)
           || slot.description().contains(described);
}

} // namespace

FieldEditor *FieldEditor::create(const FieldSlot &slot)
{
    constexpr int deepest = 12;
    const Schema &shape = slot.shape();
    const std::optional<JsonType> type = slot.type();
    if (shape.choices || type == JsonType::Boolean)
        return new ChoiceEditor(slot);
    if (type == JsonType::String && wantsManyLines(slot) && !slot.context.isSecret(slot.name.toStdString()))
        return new LongTextEditor(slot);
    if (--slot.context.budget < 0 || slot.depth > deepest)
        return new LineEditor(slot);

    const bool isUnion = shape.properties.empty() && std::ranges::any_of(slot.branches(), hasStructure);
    if (isUnion || !shape.properties.empty()) {
        if (!slot.isRequired || (slot.depth > 0 && slot.allowsNull()))
            return new OptionalEditor(slot);
        return isUnion ? static_cast<FieldEditor *>(new UnionEditor(slot)) : new ObjectEditor(slot);
    }
    if (type == JsonType::Object && slot.depth > 0)
        return new RowsEditor(slot);
    if (type == JsonType::Array && shape.items && shape.prefixItems.empty()) {
        // Numbers are quicker to type on one line.
        const std::optional<JsonType> item = slot.child(*shape.items, {}).type();
        if (item != JsonType::Integer && item != JsonType::Number)
            return new RowsEditor(slot);
    }
    return new LineEditor(slot);
}

FieldEditor::FieldEditor(const FieldSlot &slot)
    : slot(slot),
      m_layout(ui::column(this, theme::unit)),
      m_problem(ui::paragraph({}, ui::Tone::Bad, theme::Font::Small))
{
    m_layout->addWidget(m_problem);
    m_problem->setAccessibleName(tr("Problem with %1").arg(slot.name));
    m_problem->hide();
}

void FieldEditor::setValue(const std::optional<Json> &value)
{
    const QScopedValueRollback isLoading(m_isLoading, true);
    load(value);
    const std::optional<Json> shown = entered();
    m_kept = value && shown && sameJson(*value, *shown) ? std::nullopt : value;
}

QString FieldEditor::check(Missing missing)
{
    QString inside;
    for (FieldEditor *part : parts()) {
        const QString found = part->check(missing);
        inside = inside.isEmpty() ? found : inside;
    }
    std::optional<Json> current = value();
    Violations wrong = current && inside.isEmpty() ? validateLeniently(slot.schema, *current) : Violations();
    if (!current && slot.isRequired && !slot.allowsNull())
        wrong.push_back(violation("missing", Json::array(), "Field required", nullptr));
    const auto isAbsence = [](const Json &one) {
        return member(one, "type") == "missing" || isEmptyText(member(one, "input"));
    };
    // A union reports on every branch, while its part has already spoken for the chosen one.
    if (missing == Missing::Ignore
        && ((!slot.branches().empty() && !parts().empty()) || std::ranges::any_of(wrong, isAbsence)))
        wrong.clear();
    const QString problem = shortened(describeViolations(wrong), 200);
    mark(slot.depth == 0 && missing == Missing::Mark ? QString() : problem);
    if (problem.isEmpty())
        return inside;
    return slot.depth == 0 ? problem : slot.name + ": " + problem;
}

void FieldEditor::offer(const Suggester &suggest)
{
    for (FieldEditor *part : parts())
        part->offer(suggest);
}

void FieldEditor::mark(const QString &problem)
{
    ui::showText(m_problem, problem);
    if (m_control)
        ui::setStyleProperty(m_control, "invalid", !problem.isEmpty());
}

void FieldEditor::addWidget(QWidget *widget)
{
    m_layout->insertWidget(m_layout->count() - 1, widget);
    widget->show();
}

void FieldEditor::addLayout(QLayout *layout)
{
    m_layout->insertLayout(m_layout->count() - 1, layout);
}

void FieldEditor::noteEdit()
{
    for (QWidget *above = this; above; above = above->parentWidget()) {
        if (auto *editor = qobject_cast<FieldEditor *>(above)) {
            if (editor->m_isLoading)
                return;
            editor->m_kept.reset();
        }
    }
    slot.context.edited();
}

} // namespace es
