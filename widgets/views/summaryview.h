#pragma once

#include "core/episode/episode.h"

#include <QWidget>

namespace es {

/// The main fields of one turn, large: the first view of an environment that has no picture.
class SummaryView : public QWidget
{
    Q_OBJECT

public:
    explicit SummaryView(QWidget *parent = nullptr);

    /// `about` describes the environment, and is shown for the reset.
    void setTurn(const Turn &turn, bool isReset, const QString &about);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QString m_caption;
    std::vector<std::pair<QString, QString>> m_fields;
};

} // namespace es
