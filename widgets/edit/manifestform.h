#pragma once

#include "core/base/json.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/variabletable.h"
#include "widgets/editor/codeeditor.h"

namespace es {

/// A form for the common keys of a manifest. Each change edits the text, which is the source of truth.
class ManifestForm : public QWidget
{
    Q_OBJECT

public:
    explicit ManifestForm(CodeEditor &editor);

private:
    void read();
    void writeField(const QString &key, const QString &text);
    void writeVariables();
    /// Applies all changes, or none if any of them cannot be made in the text.
    bool write(const QList<std::pair<QStringList, Json>> &changes);

    CodeEditor &m_editor;
    QMap<QString, QLineEdit *> m_fields;
    VariableTable *m_variables;
    /// The variables as the text has them.
    Variables m_written;
    QLabel *m_otherKeys;
    Notice *m_notice;
    QWidget *m_form;
    bool m_isWriting = false;
};

} // namespace es
