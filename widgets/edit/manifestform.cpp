#include "manifestform.h"

#include "core/base/text.h"
#include "core/edit/yamledit.h"
#include "core/project/yamlfile.h"

#include <QFormLayout>
#include <QScopedValueRollback>
#include <QTimer>

namespace es {
namespace {

/// Gives a number if the text reads back unchanged as one, and otherwise a string.
Json numberOrText(const QString &text)
{
    const Json parsed = parseJson(text).value_or(nullptr);
    return parsed.is_number() && jsonText(parsed) == text ? parsed : Json(text.toStdString());
}

} // namespace

ManifestForm::ManifestForm(CodeEditor &editor)
    : m_editor(editor),
      m_variables(new VariableTable(tr("variable"), false)),
      m_otherKeys(ui::paragraph()),
      m_notice(new Notice(tr("Manifest problem"))),
      m_form(new QWidget)
{
    setAccessibleName(tr("Form"));
    auto *rows = new QFormLayout(m_form);
    rows->setContentsMargins({});
    rows->setHorizontalSpacing(theme::margin);
    for (const auto &[key, title, about] :
         {std::tuple("name", tr("Name"), tr("The name of the environment, its image and its Space")),
          {"version", tr("Version"), tr("Such as 0.1.0")},
          {"description", tr("Description"), tr("What the agent has to do")},
          {"author", tr("Author"), tr("Who made it")},
          {"app", tr("App"), tr("For Python: module:app")},
          {"port", tr("Port"), tr("The port on which the container listens")}}) {
        QLineEdit *field = ui::lineEdit(title, about, about);
        m_fields.insert(key, field);
        rows->addRow(ui::label(title), field);
        connect(field, &QLineEdit::textEdited, this,
                std::bind_front(&ManifestForm::writeField, this, QString(key)));
    }
    rows->addRow(ui::label(tr("Variables")), m_variables);
    m_otherKeys->setAccessibleName(tr("Other keys"));

    auto *content = new QWidget;
    QVBoxLayout *column = ui::panel(content, "canvas");
    ui::add(column,
            {m_notice, m_form,
             ui::paragraph(
                 tr("Everyone who has the project gets its variables. Secrets belong in the run settings.")),
             m_otherKeys, ui::stretch()});
    setLayout(ui::row({ui::scrollingPanel(content)}));
    connect(m_variables, &VariableTable::edited, this, &ManifestForm::writeVariables);
    // Later, because Scintilla tells of a change while it is still making it.
    connect(&editor, &CodeEditor::textChanged, this, [this] {
        if (!m_isWriting)
            QTimer::singleShot(0, this, &ManifestForm::read);
    });
    read();
}

void ManifestForm::read()
{
    const Result<YamlValue> manifest = YamlValue::parse(withPlainLineEnds(m_editor.text()), tr("Line"));
    m_form->setEnabled(manifest.has_value());
    if (!manifest)
        return m_notice->displayTextFault(manifest.error());
    m_notice->hide();
    for (auto field = m_fields.cbegin(); field != m_fields.cend(); ++field) {
        const YamlValue value = (*manifest)[field.key()];
        (*field)->setText(value.text().simplified());
        (*field)->setCursorPosition(0);
        (*field)->setEnabled(!value.isMap() && !value.isList());
    }
    const YamlValue variables = (*manifest)["variables"];
    QList<std::pair<QString, QString>> pairs;
    m_written.clear();
    for (const YamlValue &entry : variables.isMap() ? variables.children() : std::vector<YamlValue>()) {
        pairs.append({entry.name(), entry.text()});
        m_written.insert(entry.name(), entry.text());
    }
    m_variables->setEnabled(variables.isMap() || !variables.exists());
    if (m_variables->variables() != m_written)
        m_variables->setVariables(pairs);

    QStringList others;
    for (const YamlValue &entry : manifest->children()) {
        if (!m_fields.contains(entry.name().toLower()) && entry.name().toLower() != "variables")
            others.append(entry.name());
    }
    m_otherKeys->setText(
        others.isEmpty()
            ? QString()
            : tr("In the text, and kept as they are: %1.").arg(shortened(others.join(", "), 400)));
}

void ManifestForm::writeField(const QString &key, const QString &text)
{
    const bool isPort = key == "port";
    if (isPort && !text.isEmpty() && text.toUShort() == 0)
        return m_notice->display(ui::Tone::Warning, tr("A port is a number from 1 to 65535."),
                                 tr("The manifest keeps the last valid port."));
    // An emptied value keeps its key, and with it its place and its comment.
    write({{{key}, isPort && !text.isEmpty() ? Json(text.toInt()) : Json(text.trimmed().toStdString())}});
}

void ManifestForm::writeVariables()
{
    const Result<Variables> entered = m_variables->variables();
    if (!entered)
        return m_notice->display(entered.error());
    QList<std::pair<QStringList, Json>> changes;
    for (auto entry = entered->begin(); entry != entered->end(); ++entry) {
        if (!m_written.contains(entry.key()) || m_written[entry.key()] != *entry)
            changes.append({{"variables", entry.key()}, numberOrText(*entry)});
    }
    for (const QString &name : m_written.keys()) {
        if (!entered->contains(name))
            changes.append(
                {entered->isEmpty() ? QStringList{"variables"} : QStringList{"variables", name}, nullptr});
    }
    if (write(changes))
        m_written = *entered;
}

bool ManifestForm::write(const QList<std::pair<QStringList, Json>> &changes)
{
    Result<QString> text = m_editor.text();
    for (const auto &change : changes)
        text = text.and_then(
            [&](const QString &before) { return withYamlValue(before, change.first, change.second); });
    m_notice->display(text ? std::nullopt : std::optional(text.error()));
    const QScopedValueRollback writing(m_isWriting, true);
    if (text)
        m_editor.replaceText(*text);
    return text.has_value();
}

} // namespace es
