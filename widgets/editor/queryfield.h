#pragma once

#include "core/edit/projectfiles.h"
#include "widgets/controls/controls.h"

namespace es {

/// A field to search with, and its three switches.
class QueryField : public QWidget
{
    Q_OBJECT

public:
    explicit QueryField(const QString &name);

    TextQuery query() const;
    /// Takes the keyboard, and `text` unless that is empty or has several lines.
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
