#pragma once

#include "core/studio/eval/inspectmodel.h"
#include "core/studio/target/opentarget.h"
#include "widgets/controls/commands.h"
#include "widgets/controls/controls.h"

namespace es {

class TextBox;

/// The model, the task and whatever else Inspect is to be told.
class InspectForm : public QWidget
{
    Q_OBJECT

public:
    /// `page` is the home of its commands.
    InspectForm(InspectModel &inspect, Commands &commands, QWidget *page);

signals:
    void submitted();
    void editWanted(const QString &path);

private:
    using Text = QString InspectModel::Choices::*;

    QLineEdit *addField(Text text, const QString &name, const QString &placeholder, const QString &toolTip);
    QWidget *withChooser(QLineEdit *field, const QString &title, const QString &filter);
    QWidget *createWrittenPart();
    QWidget *createOwnPart();
    void edit();
    void load();
    void store();
    void refresh();

    OpenTarget &m_openTarget;
    InspectModel &m_inspect;
    QAction *m_edit;
    std::vector<std::pair<Text, QLineEdit *>> m_fields;
    QTabBar *m_source;
    QComboBox *m_scorer;
    TextBox *m_more;
    QWidget *m_written = nullptr;
    QWidget *m_own = nullptr;
    bool m_isLoading = false;
};

} // namespace es
