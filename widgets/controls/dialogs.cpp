#include "dialogs.h"

#include "notice.h"

#include <QEvent>
#include <QPlainTextEdit>
#include <QScreen>

#include <span>

namespace es::ui {
namespace {

constexpr const char *questionName = "question";

class TextDialog : public QDialog
{
public:
    TextDialog(QWidget *parent, const TextQuestion &question, std::function<Result<>(const QString &)> use)
        : QDialog(parent),
          m_use(std::move(use)),
          m_text(lineEdit(question.name, {}, question.about)),
          m_notice(new Notice(tr("Name problem")))
    {
        setObjectName(questionName);
        QVBoxLayout *column = dialogColumn(this, question.title);
        ui::add(column, {paragraph(question.about), m_text, m_notice});
        addDialogButtons(this, question.button, question.title);
        m_text->setText(question.text);
        const qsizetype suffix = question.text.lastIndexOf('.');
        m_text->setSelection(0, static_cast<int>(suffix > 0 ? suffix : question.text.size()));
        m_text->setFocus();
    }

    void accept() override
    {
        if (const Result<> used = m_use(m_text->text()); used)
            QDialog::accept();
        else
            m_notice->display(used.error());
    }

private:
    const std::function<Result<>(const QString &)> m_use;
    QLineEdit *m_text;
    Notice *m_notice;
};

/// A dialog that gains rows grows downward, which would take its buttons off the screen.
class ScreenKeeper : public QObject
{
public:
    explicit ScreenKeeper(QDialog *dialog) : QObject(dialog) { dialog->installEventFilter(this); }

protected:
    bool eventFilter(QObject *watched, QEvent *event) override
    {
        auto *dialog = qobject_cast<QWidget *>(watched);
        if (event->type() == QEvent::Resize && dialog->isVisible()) {
            const QRect room = dialog->screen()->availableGeometry();
            const QRect frame = dialog->frameGeometry();
            const QPoint place(std::max(room.left(), std::min(frame.left(), room.right() - frame.width())),
                               std::max(room.top(), std::min(frame.top(), room.bottom() - frame.height())));
            if (place != frame.topLeft())
                dialog->move(place);
        }
        return false;
    }
};

} // namespace

QVBoxLayout *dialogColumn(QDialog *dialog, const QString &title, int width)
{
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    new ScreenKeeper(dialog);
    QVBoxLayout *column = panel(dialog, "panel");
    column->setSizeConstraint(QLayout::SetFixedSize);
    column->addStrut(width);
    column->addWidget(label(title, Tone::Normal, theme::Font::Title));
    return column;
}

QPushButton *addDialogButtons(QDialog *dialog, const QString &text, const QString &toolTip)
{
    QPushButton *cancel = button(QDialog::tr("Cancel"), QDialog::tr("Close this, and change nothing"));
    QPushButton *primary = button(text, toolTip, "primary");
    QHBoxLayout *buttons = row({cancel, primary});
    buttons->insertStretch(0);
    buttons->setContentsMargins(0, theme::gap, 0, 0);
    qobject_cast<QBoxLayout *>(dialog->layout())->addLayout(buttons);
    primary->setDefault(true);
    QObject::connect(cancel, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(primary, &QPushButton::clicked, dialog, &QDialog::accept);
    orderTabs(dialog);
    return primary;
}

void addCloseButton(QDialog *dialog)
{
    QPushButton *close = button(QDialog::tr("Close"), QDialog::tr("Close this"), "primary");
    close->setDefault(true);
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);
    add(qobject_cast<QBoxLayout *>(dialog->layout()), {aligned(close, Qt::AlignRight)});
    orderTabs(dialog);
}

void askForText(QWidget *parent, const TextQuestion &question, std::function<Result<>(const QString &)> use)
{
    (new TextDialog(parent, question, std::move(use)))->open();
}

void askToChoose(QWidget *parent, const QString &title, const QString &question,
                 const std::vector<Answer> &answers)
{
    auto *dialog = new QDialog(parent);
    dialog->setObjectName(questionName);
    QVBoxLayout *column = dialogColumn(dialog, title);
    column->addWidget(paragraph(question, Tone::Normal));
    QPushButton *primary = addDialogButtons(dialog, answers.back().text, answers.back().text);
    QObject::connect(dialog, &QDialog::accepted, parent, answers.back().chosen, Qt::QueuedConnection);
    auto *buttons = qobject_cast<QBoxLayout *>(column->itemAt(column->count() - 1)->layout());
    auto *cancel = qobject_cast<QPushButton *>(buttons->itemAt(buttons->indexOf(primary) - 1)->widget());
    QPushButton *suggested = answers.back().isRisky ? cancel : primary;
    suggested->setDefault(true);
    if (suggested != primary)
        setStyleProperty(primary, "look", "");
    for (const Answer &answer : std::span(answers).first(answers.size() - 1)) {
        QPushButton *other = button(answer.text, answer.text);
        buttons->insertWidget(0, other);
        QObject::connect(other, &QPushButton::clicked, dialog, &QDialog::reject);
        QObject::connect(other, &QPushButton::clicked, parent, answer.chosen, Qt::QueuedConnection);
    }
    orderTabs(dialog);
    dialog->open();
    suggested->setFocus();
}

void tell(QWidget *parent, const QString &title, const QString &message)
{
    auto *dialog = new QDialog(parent);
    QLabel *text = paragraph(message, Tone::Normal);
    text->setAccessibleName(QObject::tr("Message"));
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    dialogColumn(dialog, title)->addWidget(text);
    addCloseButton(dialog);
    dialog->open();
}

void withdrawQuestions(const QWidget &window)
{
    for (QDialog *dialog : window.findChildren<QDialog *>(questionName))
        dialog->reject();
}

void askToCallModel(QWidget *parent, const QString &size, const std::function<void()> &start,
                    const std::function<void()> &preview)
{
    std::vector<Answer> answers{{QDialog::tr("Start the run"), start}};
    if (preview)
        answers.insert(answers.begin(), {QDialog::tr("Preview the prompt"), preview});
    askToChoose(parent, QDialog::tr("Call the model?"), size, answers);
}

void askAfterPreview(QWidget *parent, const QString &sent, const std::function<void()> &start)
{
    constexpr int shownRows = 14;
    auto *dialog = new QDialog(parent);
    dialog->setObjectName(questionName);
    QVBoxLayout *column = dialogColumn(dialog, QDialog::tr("What the model is sent first"));
    QPlainTextEdit *view = textView(QDialog::tr("Preview"));
    view->setLineWrapMode(QPlainTextEdit::WidgetWidth);
    view->setPlainText(sent);
    view->setFixedHeight(shownRows * theme::rowHeight);
    column->addWidget(view);
    addDialogButtons(dialog, QDialog::tr("Start the run"), QDialog::tr("Call the model"));
    QObject::connect(dialog, &QDialog::accepted, parent, start, Qt::QueuedConnection);
    dialog->open();
}

} // namespace es::ui
