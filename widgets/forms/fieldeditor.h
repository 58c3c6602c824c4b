#pragma once

#include "fieldslot.h"

#include "core/shapes/suggestions.h"

#include "widgets/controls/controls.h"

namespace es {

/// Edits one value of any shape.
class FieldEditor : public QWidget
{
    Q_OBJECT

public:
    /// The editor that suits the slot's schema.
    static FieldEditor *create(const FieldSlot &slot);

    /// Empty if the user has left the field unset.
    std::optional<Json> value() const { return m_kept ? m_kept : entered(); }
    /// value() gives exactly this until the next edit, even if the editor has no way to show it.
    void setValue(const std::optional<Json> &value);

    /// The widget that takes the focus. Null if the editor is made of other editors.
    QWidget *control() const { return m_control; }

    enum class Missing { Ignore, Mark };
    /// Marks whatever does not fit its schema, and returns the first such thing as a sentence.
    QString check(Missing missing);

    using Suggester = std::function<Suggestions(const FieldSlot &)>;
    /// Shows what `suggest` gives for this field, or for each of its parts, as buttons.
    virtual void offer(const Suggester &suggest);

protected:
    explicit FieldEditor(const FieldSlot &slot);

    virtual std::optional<Json> entered() const = 0;
    /// Shows as much of `value` as it can.
    virtual void load(const std::optional<Json> &value) = 0;
    virtual std::vector<FieldEditor *> parts() const { return {}; }

    /// These add above the line that shows the validation error.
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
