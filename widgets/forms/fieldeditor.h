#pragma once

#include "core/schema/schema.h"
#include "widgets/controls/controls.h"

namespace es {

/// What the editors of one form share.
struct FormContext
{
    std::function<bool(const std::string &name)> isSecret;
    std::function<void()> edited;
    /// Enter was pressed.
    std::function<void()> submitted;
    /// Top-level fields that get no editor.
    QStringList hidden = {};
    /// The schemas of the top-level fields as they were published, for their `examples`.
    Json published = {};
    /// How many more editors may be made unasked, since a schema can require itself.
    int budget = 0;
};

/// The place of one value in a form.
struct FieldSlot
{
    FormContext &context;
    const Schema &schema;
    QString name;
    bool isRequired = true;
    int depth = 0;

    const Schema &shape() const { return schema.shape(); }
    /// Of the shape, leaving null aside. Nothing if it allows several.
    std::optional<JsonType> type() const;
    /// The alternatives of a union, leaving null aside.
    std::vector<const Schema *> branches() const;
    bool allowsNull() const;

    QString description() const;
    /// "integer, 0 to 5".
    QString typeCaption() const;
    /// What leaving it alone means: its default, or "optional". Empty if it is required.
    QString whenAbsent() const;
    QString toolTip() const { return description().isEmpty() ? name : description(); }
    FieldSlot child(const Schema &inner, const QString &innerName, bool required = true) const
    {
        return {context, inner, innerName, required, depth + 1};
    }
};

/// Edits one value of any shape.
class FieldEditor : public QWidget
{
    Q_OBJECT

public:
    /// The editor that suits the slot's schema.
    static FieldEditor *create(const FieldSlot &slot);

    /// Nothing if the field is left alone.
    std::optional<Json> value() const { return m_kept ? m_kept : entered(); }
    /// value() gives exactly this until the next edit, even if the editor has no way to show it.
    void setValue(const std::optional<Json> &value);

    /// Where the keyboard goes; null if the editor is made of others.
    QWidget *control() const { return m_control; }

    enum class Missing { Ignore, Mark };
    /// Marks whatever does not fit its schema, and returns the first such thing as a sentence.
    QString check(Missing missing);

protected:
    explicit FieldEditor(const FieldSlot &slot);

    virtual std::optional<Json> entered() const = 0;
    /// Shows as much of `value` as it can.
    virtual void load(const std::optional<Json> &value) = 0;
    virtual std::vector<FieldEditor *> parts() const { return {}; }

    /// Adds above the line that says what is wrong.
    void addWidget(QWidget *widget);
    void addLayout(QLayout *layout);
    void setControl(QWidget *control) { addWidget(m_control = control); }
    void noteEdit();

    const FieldSlot slot;

private:
    void mark(const QString &problem);

    QVBoxLayout *m_layout;
    QLabel *m_problem;
    QWidget *m_control = nullptr;
    std::optional<Json> m_kept;
    bool m_isLoading = false;
};

} // namespace es
