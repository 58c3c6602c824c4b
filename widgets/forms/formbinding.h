#pragma once

#include "schemaform.h"

#include "widgets/controls/notice.h"
#include "widgets/controls/textbox.h"

namespace es {

/// Keeps a form and a box of raw JSON in step, with secrets masked in the box, and holds back a value that
/// does not fit until the user says to send it anyway.
class FormBinding : public QObject
{
    Q_OBJECT

public:
    /// For a form that edits only a part of the value, such as a tool's arguments.
    struct Wrapping
    {
        std::function<Json(Json part)> wrap;
        /// Switches to the form that suits `whole` and returns its part. Returns nothing if no form suits.
        std::function<std::optional<Json>(const Json &whole)> unwrap;
    };

    /// Adds "Send anyway" to `notice`.
    FormBinding(SchemaForm *form, TextBox *box, Notice *notice, Wrapping wrapping = {});

    /// The value with its secrets unmasked. Fails while the box does not hold valid JSON.
    Result<Json> value() const { return m_value; }
    void setValue(const Json &value);
    /// Whether the value is JSON and fits the form's schema. Marks what does not.
    Result<> check();

    /// Emits accepted() if the value fits, and otherwise says why not.
    void submit();
    /// Shows the environment's refusal. A validation error of ours takes precedence until the next edit.
    void showRefusal(const std::optional<Error> &refusal);

signals:
    void accepted(const es::Json &value);

private:
    void readForm();
    void readBox();
    void fillForm();
    void withdrawObjection();
    Json masked(Json value, const std::string &field = {}) const;

    SchemaForm *m_form;
    TextBox *m_box;
    Notice *m_notice;
    QPushButton *m_sendAnyway;
    const Wrapping m_wrapping;
    Result<Json> m_value = Json::object();
    /// The last value that was valid JSON. It holds the secrets behind the masks.
    Json m_lastValid;
    bool m_formHasValue = true;
    bool m_isFilling = false;
    bool m_hasObjection = false;
};

} // namespace es
