#pragma once

#include "core/shapes/document.h"

#include <QTextEdit>

namespace es {

/// Read-only passages of text. Nothing in them is read as HTML, no link opens, and no file or URL is ever
/// loaded.
class Page : public QTextEdit
{
    Q_OBJECT

public:
    explicit Page(const QString &name);

    enum class Start { Top, End };
    void setPassages(Passages passages, Start start = Start::Top);

    /// Marks the card of the selected turn, and scrolls to it.
    void setTranscript(Passages passages, int selectedTurn);

    QVariant loadResource(int type, const QUrl &name) override;

signals:
    void turnClicked(int turn);

protected:
    void mouseReleaseEvent(QMouseEvent *event) override;
    void changeEvent(QEvent *event) override;
    void showEvent(QShowEvent *event) override;

private:
    void layOut();
    void revealSelectedTurn(int scrolled);

    Passages m_passages;
    int m_selectedTurn = -1;
};

} // namespace es
