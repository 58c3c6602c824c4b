#pragma once

#include "fieldeditor.h"
#include "legalmoves.h"

#include "widgets/controls/textbox.h"

namespace es {

/// Edits an enum or a boolean.
class ChoiceEditor : public FieldEditor
{
public:
    explicit ChoiceEditor(const FieldSlot &slot);

protected:
    std::optional<Json> entered() const override;
    void load(const std::optional<Json> &value) override;

private:
    QComboBox *m_list;
    /// The value of each row. An empty optional leaves the field out.
    std::vector<std::optional<Json>> m_choices;
};

/// Edits a short text, a secret, a number or a list of numbers on one line, and anything else as JSON.
class LineEditor : public FieldEditor
{
public:
    explicit LineEditor(const FieldSlot &slot);

    void offer(const Suggester &suggest) override;

protected:
    std::optional<Json> entered() const override;
    void load(const std::optional<Json> &value) override;

    void keyPressEvent(QKeyEvent *event) override;

private:
    void offerExamples(const Json &examples);

    QLineEdit *m_line;
    QAction *m_showExamples = nullptr;
    LegalMoves *m_suggested = nullptr;
};

/// Edits code and long text.
class LongTextEditor : public FieldEditor
{
public:
    explicit LongTextEditor(const FieldSlot &slot);

protected:
    std::optional<Json> entered() const override;
    void load(const std::optional<Json> &value) override;

private:
    TextBox *m_box;
};

} // namespace es
