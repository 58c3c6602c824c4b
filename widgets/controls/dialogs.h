#pragma once

#include "controls.h"

#include "core/base/result.h"

#include <QDialog>

/// Dialogs for decisions. None runs a nested event loop, and each deletes itself when it closes.
namespace es::ui {

/// Gives `dialog` its title, and returns the column for its content.
QVBoxLayout *dialogColumn(QDialog *dialog, const QString &title, int width = theme::dialogWidth);
/// Ends the dialog's column with Cancel and a primary button that accepts it. Returns the primary button.
QPushButton *addDialogButtons(QDialog *dialog, const QString &text, const QString &toolTip);
/// For a dialog that asks nothing, or whose changes take effect at once.
void addCloseButton(QDialog *dialog);

struct TextQuestion
{
    QString title;
    QString about;
    /// The accessible name of the text field.
    QString name;
    QString text;
    QString button;
};

/// Stays open, showing the error, for as long as `use` fails.
void askForText(QWidget *parent, const TextQuestion &question, std::function<Result<>(const QString &)> use);

struct Answer
{
    QString text;
    std::function<void()> chosen;
    /// The answer loses work or exposes a secret, so Enter means Cancel even if this is the primary answer.
    bool isRisky = false;
};

/// Cancel is always on offer. The last answer is the primary one.
void askToChoose(QWidget *parent, const QString &title, const QString &question,
                 const std::vector<Answer> &answers);

/// Shows `message`, which can be selected, until the user closes it.
void tell(QWidget *parent, const QString &title, const QString &message);

/// Cancels the dialogs of askForText() and askToChoose() below `window`, since what they asked about is gone.
void withdrawQuestions(const QWidget &window);

/// Shows the size of a run that calls a model, which may cost money, and calls `start` if the user agrees.
void askToCallModel(QWidget *parent, const QString &size, const std::function<void()> &start,
                    const std::function<void()> &preview = {});
/// Like askToCallModel(), but shows what the model would be sent.
void askAfterPreview(QWidget *parent, const QString &sent, const std::function<void()> &start);

} // namespace es::ui
