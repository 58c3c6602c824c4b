#pragma once

#include "core/project/nativeloader.h"

#include <QAbstractButton>

namespace es {

/// A built-in on Home: its picture, name and description.
class BuiltInCard : public QAbstractButton
{
    Q_OBJECT

public:
    explicit BuiltInCard(const BuiltIn &builtIn);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QString m_name;
    QString m_description;
};

} // namespace es
