#pragma once

#include "fieldeditor.h"

namespace es {

/// Editors for an object that a schema describes, or for a union of such objects. Whatever does not fit is
/// marked as it is typed.
class SchemaForm : public QWidget
{
    Q_OBJECT

public:
    explicit SchemaForm(std::function<bool(const std::string &)> isSecret);

    /// The optional properties named in `hidden` get no editor. Text fields offer the `examples` that they
    /// have in `source`, the same schema as JSON.
    void setSchema(const SchemaDocument &schema, const QStringList &hidden, const Json &source = {});
    /// Takes effect with the next schema.
    void setFieldOnPad(const QString &name) { m_context.onPad = name; }
    bool isEmpty() const;
    bool isSecret(const std::string &name) const { return m_context.isSecret(name); }

    /// What is entered, converted where it can be. An optional field that is left alone is absent.
    Json draft() const;
    /// draft() gives exactly this until the next edit. Does not emit edited().
    void setDraft(const Json &value);
    void offer(const FieldEditor::Suggester &suggest) { m_root->offer(suggest); }

    /// Marks invalid and missing values, and fails with the first of them.
    Result<> check();

    /// Focuses the first editor and selects its text.
    void focusFirst();

signals:
    void edited();
    /// Enter was pressed.
    void submitted();

private:
    void settle();

    SchemaDocument m_schema;
    FormContext m_context;
    FieldEditor *m_root = nullptr;
    qsizetype m_widgetCount = 0;
};

} // namespace es
