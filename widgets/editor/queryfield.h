#pragma once

#include "core/edit/projectfiles.h"
#include "widgets/controls/controls.h"

namespace es {

/// A search field, with switches for case, whole words and regular expressions.
class QueryField : public QWidget
{
    Q_OBJECT

public:
    explicit QueryField(const QString &name);

    TextQuery query() const;
    /// Takes the focus, and fills in `text` unless it is empty or has several lines.
    void begin(const QString &text);

signals:
    void edited();
    void submitted();

private:
    QPushButton *createSwitch(const QString &sign, const QString &name);

    QLineEdit *m_text;
    QPushButton *m_case;
    QPushButton *m_words;
    QPushButton *m_pattern;
};

} // namespace es
