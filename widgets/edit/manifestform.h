#pragma once

#include "core/base/json.h"
#include "widgets/controls/notice.h"
#include "widgets/controls/variabletable.h"
#include "widgets/editor/codeeditor.h"

namespace es {

/// The usual keys of a manifest as a form. Each change is an edit of the text, which stays the one truth.
class ManifestForm : public QWidget
{
    Q_OBJECT

public:
    explicit ManifestForm(CodeEditor &editor);

private:
    void read();
    void writeField(const QString &key, const QString &text);
    void writeVariables();
    /// All of them or, if the text cannot take one, none.
    bool write(const QList<std::pair<QStringList, Json>> &changes);

    CodeEditor &m_editor;
    QMap<QString, QLineEdit *> m_fields;
    VariableTable *m_variables;
    /// As the text has them.
    Variables m_written;
    QLabel *m_otherKeys;
    Notice *m_notice;
    QWidget *m_form;
    bool m_isWriting = false;
};

} // namespace es
