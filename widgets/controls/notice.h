#pragma once

#include "controls.h"

#include "core/base/result.h"

namespace es {

/// A message in the place where it applies: what happened, what to do, and perhaps a button that does it.
class Notice : public QWidget
{
public:
    explicit Notice(const QString &name, QWidget *parent = nullptr);

    void display(ui::Tone tone, const QString &message, const QString &hint = {});
    /// Hides the notice if there is no error.
    void display(const std::optional<Error> &error);
    /// Shows why a form or picture cannot display its file's text. The error's place is "Line:N".
    void displayTextFault(const Error &error);
    /// Adds the button beside the message, and takes ownership of it.
    QPushButton *addButton(QPushButton *button);
    /// Adds the button below the message, for a narrow panel.
    QPushButton *addButtonBelow(QPushButton *button);
    void addButtonsBelow(std::initializer_list<QWidget *> buttons);

private:
    void scrollIntoView();

    QLabel *m_icon;
    QLabel *m_message;
    QLabel *m_hint;
    QHBoxLayout *m_layout;
    QVBoxLayout *m_texts;
};

} // namespace es
