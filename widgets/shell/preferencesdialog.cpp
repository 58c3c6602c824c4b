#include "preferencesdialog.h"

#include "core/base/durations.h"
#include "core/studio/play/browserchoice.h"
#include "widgets/controls/dialogs.h"

#include <QFormLayout>

namespace es {

PreferencesDialog::PreferencesDialog(Studio &studio, ThemeSwitch &themes, QWidget *window)
    : QDialog(window),
      m_studio(studio),
      m_replyTime(ui::lineEdit(tr("Reply timeout"), {},
                               tr("Seconds to wait for each reply, on every target. 0 waits for ever."))),
      m_startTime(
          ui::lineEdit(tr("Start timeout"), {},
                       tr("Seconds to wait for a project, container or Space to start. 0 waits for ever."))),
      m_browser(
          ui::lineEdit(tr("Browser's program"), tr("found automatically"),
                       tr("The path or name of Chromium or Chrome, for environments that drive a browser"))),
      m_notice(new Notice(tr("Preference problem")))
{
    static constexpr std::array<std::optional<theme::Scheme>, 3> schemes{std::nullopt, theme::Scheme::Light,
                                                                         theme::Scheme::Dark};
    QComboBox *scheme = ui::comboBox(tr("Theme"), tr("The window's colours"));
    scheme->addItems({tr("Follow the system"), tr("Light"), tr("Dark")});
    scheme->setCurrentIndex(static_cast<int>(std::ranges::find(schemes, themes.choice()) - schemes.begin()));
    QComboBox *zoom = ui::comboBox(tr("Zoom"), tr("The size of all text (Ctrl+= and Ctrl+-)"));
    for (const int percent : theme::zoomLevels)
        zoom->addItem(compose("%1%", percent), percent);
    zoom->setCurrentIndex(zoom->findData(theme::zoom()));
    QCheckBox *assists =
        ui::checkBox(tr("Use a language server for Python"),
                     tr("Completion, errors as you type and more. It is installed on first use."));
    assists->setChecked(studio.assist.server().isEnabled());
    const Connection connection = studio.user.connections.to({});
    m_replyTime->setText(toQString(toSeconds(connection.replyTime)));
    m_startTime->setText(toQString(toSeconds(connection.startTime)));
    m_browser->setText(chosenBrowser(studio.user.settings));

    auto *form = new QFormLayout;
    form->setHorizontalSpacing(theme::margin);
    form->addRow(ui::label(tr("Theme")), scheme);
    form->addRow(ui::label(tr("Zoom")), zoom);
    form->addRow(ui::label(tr("Editor")), assists);
    form->addRow(ui::label(tr("Seconds to wait for a reply")), m_replyTime);
    form->addRow(ui::label(tr("Seconds to wait for a start")), m_startTime);
    form->addRow(ui::label(tr("Browser's program")), m_browser);
    ui::add(ui::dialogColumn(this, tr("Preferences")),
            {form, m_notice,
             ui::paragraph(tr("A project's interpreter, variables and secrets are in its run settings."))});
    ui::addCloseButton(this);

    connect(scheme, &QComboBox::currentIndexChanged, this,
            [&themes](int index) { themes.choose(schemes.at(index)); });
    connect(zoom, &QComboBox::currentIndexChanged, this,
            [&themes](int index) { themes.setZoom(theme::zoomLevels.at(index)); });
    connect(assists, &QCheckBox::toggled, &studio.assist.server(), &LanguageServer::setEnabled);
    for (QLineEdit *line : {m_replyTime, m_startTime})
        connect(line, &QLineEdit::textEdited, this, &PreferencesDialog::saveTimeouts);
    connect(m_browser, &QLineEdit::textEdited, this, &PreferencesDialog::saveBrowser);
}

void PreferencesDialog::focusTimeouts()
{
    m_replyTime->setFocus();
    m_replyTime->selectAll();
}

void PreferencesDialog::saveTimeouts()
{
    std::vector<double> seconds;
    for (QLineEdit *line : {m_replyTime, m_startTime}) {
        bool isNumber = false;
        const double value = line->text().toDouble(&isNumber);
        const bool fits = isNumber && value >= 0 && value <= limits::longestSeconds;
        ui::setStyleProperty(line, "invalid", !fits);
        if (fits)
            seconds.push_back(value);
    }
    if (seconds.size() < 2)
        return m_notice->display(ui::Tone::Warning, tr("A timeout is a number of seconds, or 0 for none."));
    m_notice->hide();
    m_studio.user.connections.setTimeLimits(seconds[0], seconds[1]);
    m_studio.play.setReplyTime(fromSeconds(seconds[0]));
}

void PreferencesDialog::saveBrowser()
{
    const Result<> saved = setChosenBrowser(m_studio.user.settings, m_browser->text());
    m_notice->display(saved ? std::nullopt : std::optional(saved.error()));
}

} // namespace es
