#include "destinationpanel.h"

namespace es {

DestinationPanel::DestinationPanel(ShipSession &session, QWidget *parent)
    : QWidget(parent),
      m_session(session),
      m_tabs(ui::tabBar(tr("Destination"), {tr("Registry"), tr("Local image")})),
      m_registryFields(new QWidget)
{
    m_tabs->setTabToolTip(Registry, tr("Build, play, and push the image"));
    m_tabs->setTabToolTip(LocalImage, tr("Build and play the image, and keep it on this machine"));
    auto *layout = new QVBoxLayout(this);
    auto *registryLayout = new QVBoxLayout(m_registryFields);
    for (QVBoxLayout *column : {layout, registryLayout}) {
        column->setContentsMargins({});
        column->setSpacing(theme::unit);
    }
    layout->addWidget(m_tabs);
    layout->addWidget(m_registryFields);
    m_registry =
        addField(registryLayout, tr("Registry"), "registry.example.com/my-org",
                 tr("A registry, a path in one, or a Docker Hub user. The project's name is added."));
    m_tag = addField(registryLayout, tr("Tag"), "latest", tr("The image's tag in the registry"));
    m_baseImage = addField(layout, tr("Base image"), tr("as in the Dockerfile"),
                           tr("A Debian image to use for every stage instead"));
    connect(m_tabs, &QTabBar::currentChanged, this, &DestinationPanel::store);
}

void DestinationPanel::load()
{
    const ShipSession::Choices choices = m_session.choices();
    const QSignalBlocker blocker(m_tabs);
    m_tabs->setCurrentIndex(choices.pushes ? Registry : LocalImage);
    m_registryFields->setVisible(choices.pushes);
    m_registry->setText(choices.registry);
    m_tag->setText(choices.tag);
    m_baseImage->setText(choices.baseImage);
}

void DestinationPanel::focusRegistry()
{
    m_registry->setFocus();
}

QLineEdit *DestinationPanel::addField(QVBoxLayout *layout, const QString &name, const QString &placeholder,
                                      const QString &toolTip)
{
    QLineEdit *field = ui::lineEdit(name, placeholder, toolTip);
    layout->addSpacing(theme::gap);
    layout->addWidget(ui::label(name, ui::Tone::Quiet));
    layout->addWidget(field);
    connect(field, &QLineEdit::textEdited, this, &DestinationPanel::store);
    connect(field, &QLineEdit::returnPressed, this, &DestinationPanel::submitted);
    return field;
}

void DestinationPanel::store()
{
    const bool pushes = m_tabs->currentIndex() == Registry;
    m_registryFields->setVisible(pushes);
    m_session.setChoices({pushes, m_registry->text(), m_tag->text(), m_baseImage->text()});
}

} // namespace es
