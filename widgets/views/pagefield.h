#pragma once

#include "core/studio/play/pageplay.h"

#include <QLineEdit>

namespace es {

/// Lies over a page's text field while a person types, so that all of the typing makes one action.
class PageField : public QLineEdit
{
    Q_OBJECT

public:
    PageField(PagePlay &play, QWidget *parent);

    /// The focus returns to `origin` afterwards.
    void open(const SeenElement &field, QWidget *origin);
    /// Finds the field on a page that arrived during the edit. Returns its index there, or -1.
    int follow(const std::shared_ptr<const WebPage> &page);
    void commit(bool pressesEnter = false);
    void cancel();

signals:
    /// The user has left the field with Tab.
    void passedOn(const es::SeenElement &field, QWidget *origin);

protected:
    bool event(QEvent *event) override;

private:
    PagePlay &m_play;
    std::optional<SeenElement> m_field;
    QWidget *m_origin = nullptr;
};

} // namespace es
