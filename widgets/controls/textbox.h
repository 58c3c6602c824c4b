#pragma once

#include <QPlainTextEdit>

namespace es {

/// An editor for plain text that grows with it, between two numbers of lines.
class TextBox : public QPlainTextEdit
{
    Q_OBJECT

public:
    /// Shift+Enter always starts a line. Tab indents a new line, and anywhere else moves the focus.
    enum class EnterKey { StartsLine, Submits };

    TextBox(const QString &name, const QString &toolTip, int fewestLines, int mostLines, EnterKey enterKey);

    /// Unlike toPlainText(), this keeps no-break spaces.
    QString text() const;
    /// Does not emit edited().
    void setText(const QString &text);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

signals:
    void edited();
    void submitted();

protected:
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    const int m_fewestLines;
    const int m_mostLines;
    const EnterKey m_enterKey;
    int m_lines = 0;
    bool m_isBeingSet = false;
};

} // namespace es
