#pragma once

#include "core/studio/shipsession.h"
#include "widgets/controls/controls.h"

namespace es {

/// The choices that are remembered for a project.
class DestinationPanel : public QWidget
{
    Q_OBJECT

public:
    explicit DestinationPanel(ShipSession &session, QWidget *parent = nullptr);

    /// Shows the choices of the project that is open.
    void load();
    void focusRegistry();

signals:
    void submitted();

private:
    enum Tab { Registry, LocalImage };

    QLineEdit *addField(QVBoxLayout *layout, const QString &name, const QString &placeholder,
                        const QString &toolTip);
    void store();

    ShipSession &m_session;
    QTabBar *m_tabs;
    QWidget *m_registryFields;
    QLineEdit *m_registry = nullptr;
    QLineEdit *m_tag = nullptr;
    QLineEdit *m_baseImage = nullptr;
};

} // namespace es
