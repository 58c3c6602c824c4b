#pragma once

#include "core/check/report.h"
#include "widgets/controls/controls.h"

namespace es {

/// A wrong answer beside the reference, each with what it earned.
class AnswerPairView : public QWidget
{
    Q_OBJECT

public:
    AnswerPairView();

    /// Hides the view if there is no pair.
    void display(const std::optional<AnswerPair> &pair);

private:
    struct Card
    {
        QWidget *widget;
        QLabel *caption;
        QLabel *reward;
        QLabel *actions;
    };

    static Card createCard(const QString &name, ui::Tone tone);

    Card m_wrong;
    Card m_reference;
};

} // namespace es
