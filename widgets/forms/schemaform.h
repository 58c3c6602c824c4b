#pragma once

#include "core/schema/schema.h"
#include "widgets/controls/controls.h"

namespace es {

/// One editor for each property of an object's schema. Choices get a list, scalars a line of text, and
/// anything else a line of JSON.
class SchemaForm : public QWidget
{
    Q_OBJECT

public:
    explicit SchemaForm(QWidget *parent = nullptr);

    /// The properties named in `hidden` get no editor.
    void setSchema(const SchemaDocument &schema, const QStringList &hidden);
    bool isEmpty() const { return m_fields.empty(); }

    /// What is entered, converted where it can be. An optional field that is left alone is absent.
    Json draft() const;
    /// The draft, if it fits the schema.
    Result<Json> value() const;

    /// Puts the keyboard in the first editor, with its text selected.
    void focusFirst();

signals:
    void edited();
    /// Enter was pressed.
    void submitted();

private:
    struct Field
    {
        std::string name;
        const Schema *shape;
        bool required;
        /// One of the two.
        QLineEdit *text = nullptr;
        QComboBox *list = nullptr;
        /// By row of `list`; nothing leaves the field out.
        std::vector<std::optional<Json>> choices = {};
    };

    void addField(const Schema::Property &property);
    static std::optional<Json> entered(const Field &field);

    SchemaDocument m_schema;
    std::vector<Field> m_fields;
    QVBoxLayout *m_layout;
};

} // namespace es
