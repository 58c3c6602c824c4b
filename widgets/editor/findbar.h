#pragma once

#include "codeeditor.h"

#include "core/edit/projectfiles.h"
#include "widgets/controls/controls.h"

#include <QPointer>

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

/// Finds and replaces in one editor.
class FindBar : public QWidget
{
    Q_OBJECT

public:
    FindBar();

    /// May be null.
    void setEditor(CodeEditor *editor);
    void open(bool withReplace);
    /// `direction` is 1 or -1, and 0 looks from the start of the selection.
    void find(int direction);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    bool focusNextPrevChild(bool next) override;

private:
    QList<QRegularExpressionMatch> matchesIn(const QString &text) const;
    QString replacementFor(const QRegularExpressionMatch &match) const;
    void replaceOne();
    void replaceAll();

    QPointer<CodeEditor> m_editor;
    QueryField *m_query;
    QLabel *m_count;
    QLineEdit *m_replacement;
    QWidget *m_replaceRow;
};

} // namespace es
