#pragma once

#include "core/base/json.h"

#include <QWidget>

class QLabel;
class QLineEdit;

namespace es {

/// A grid of labelled numbers, each a member of a JSON object. An empty one stands for its default.
class ParameterFields : public QWidget
{
    Q_OBJECT

public:
    struct Field
    {
        std::string key;
        QString title;
        QString toolTip;
    };

    ParameterFields(const std::vector<Field> &fields, int columns);

    /// An empty field gives null, and a field that is not a number gives its text.
    Json values() const;
    void setValues(const Json &values);
    void setDefaults(const Json &defaults);
    void setTitle(const std::string &key, const QString &title);

signals:
    void submitted();

private:
    std::vector<std::pair<std::string, QLineEdit *>> m_lines;
    std::map<std::string, QLabel *> m_titles;
};

} // namespace es
