#pragma once

#include "turnview.h"

#include "core/shapes/field.h"

namespace es {

/// Decodes the field's images. This is too slow for the GUI thread.
QList<QImage> imagesOf(const ObservedField &field, const BoardStyle &style);

/// One image or several side by side, as large as fit.
class ImageView : public TurnView
{
    Q_OBJECT

public:
    explicit ImageView(Timeline &timeline);

    void display(const View &view) override;
    const QList<QImage> &images() const { return m_images; }

protected:
    void setImages(const QList<QImage> &images);
    /// What to say while there is no image.
    virtual QString absence() const;
    virtual bool mayEnlarge() const { return true; }
    void paintEvent(QPaintEvent *event) override;

private:
    QList<QImage> m_images;
};

} // namespace es
