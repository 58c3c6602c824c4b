#include "modeldialog.h"

#include "widgets/controls/controls.h"
#include "widgets/controls/dialogs.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/textbox.h"

#include <QLineEdit>
#include <QPointer>
#include <QPushButton>

namespace es {

ModelDialog::ModelDialog(PolicyChoice &choice, QWidget *parent)
    : QDialog(parent),
      m_choice(choice),
      m_key(
          ui::lineEdit(tr("Key"), {}, tr("Kept in the system's keychain, and never in a run or a setting"))),
      m_prompt(new TextBox(tr("Prompt"), tr("{name} and {description} stand for the environment's"), 5, 9,
                           TextBox::EnterKey::StartsLine)),
      m_limits(new ParameterFields(
          {{"temperature", tr("Temperature"), tr("0 takes the likeliest answer")},
           {"max_tokens", tr("Max tokens"), tr("The limit for one answer, including its reasoning")},
           {"token_budget", tr("Token budget"),
            tr("Input and output tokens for a whole run. 0 for no limit")},
           {"timeout", tr("Timeout"), tr("Seconds to wait for one answer. 0 for no limit")},
           {"max_retries", tr("Retries"), tr("After a timeout, or an answer that the server is busy")}},
          3)),
      m_functions(ui::checkBox(tr("Offer the actions as functions"),
                               tr("Otherwise the model is asked for JSON in its text"))),
      m_rewards(ui::checkBox(tr("Show the model its rewards"),
                             tr("A model sees no rewards in training or in production"))),
      m_notice(new Notice(tr("Model problem")))
{
    const Json parameters = choice.parameters();
    m_key->setEchoMode(QLineEdit::Password);
    m_key->setPlaceholderText(choice.hasOwnKey() ? tr("One has been entered")
                              : choice.draft().keyFromVariables().isEmpty()
                                  ? tr("None")
                                  : tr("From your environment variables"));
    m_prompt->setText(hasMember(parameters, "prompt") ? textOf(parameters["prompt"])
                                                      : PolicySettings::defaultPrompt());
    m_limits->setDefaults(RunSettings::defaultsFor("openai/").toParameters());
    m_limits->setValues(parameters);
    m_functions->setChecked(member(parameters, "functions") != false);
    m_rewards->setChecked(member(parameters, "show_rewards") == true);
    QPushButton *forget = ui::button(tr("Forget it"), tr("Remove the key from the keychain"));
    QPushButton *restore = ui::button(tr("Restore the usual prompt"), tr("Replace this text"), "flat");

    QVBoxLayout *column = ui::dialogColumn(this, tr("Key, prompt and limits"));
    ui::add(column, {ui::label(tr("Key"), ui::Tone::Quiet), ui::row({m_key, forget})});
    QHBoxLayout *heading = ui::row({ui::label(tr("System prompt"), ui::Tone::Quiet), restore});
    heading->insertStretch(1);
    ui::add(column, {heading, m_prompt, m_limits, m_functions, m_rewards, m_notice});
    ui::addDialogButtons(this, tr("Save"), tr("Use these from now on"));
    forget->setVisible(choice.hasOwnKey());

    connect(restore, &QPushButton::clicked, this,
            [this] { m_prompt->setText(PolicySettings::defaultPrompt()); });
    connect(forget, &QPushButton::clicked, this, [this, forget] {
        m_choice.setKey({}, [self = QPointer(this), forget](const Result<> &removed) {
            if (!self)
                return;
            if (!removed)
                return self->m_notice->display(removed.error());
            self->m_notice->hide();
            self->m_key->setPlaceholderText({});
            forget->hide();
        });
    });
}

void ModelDialog::accept()
{
    Json changes = m_limits->values();
    changes["prompt"] =
        m_prompt->text() == PolicySettings::defaultPrompt() ? Json() : Json(m_prompt->text().toStdString());
    changes["functions"] = m_functions->isChecked() ? Json() : Json(false);
    changes["show_rewards"] = m_rewards->isChecked() ? Json(true) : Json();
    Json trial = changes;
    trial["policy"] = "random";
    if (const Result<RunSettings> settings = RunSettings::fromParameters(trial); !settings)
        return m_notice->display(settings.error());
    m_choice.update(changes);
    if (m_key->text().trimmed().isEmpty())
        return QDialog::accept();
    m_choice.setKey(m_key->text(), [self = QPointer(this)](const Result<> &stored) {
        if (self && stored)
            self->QDialog::accept();
        else if (self)
            self->m_notice->display(ui::Tone::Warning,
                                    tr("There is no keychain, so the key lasts only until you quit."),
                                    tr("It is in use. Save again to close this."));
    });
    m_key->clear();
}

} // namespace es
