#pragma once

#include "imageview.h"

#include "core/base/task.h"

namespace es {

/// What the environment's own `render_web` gave: an image as it is, and any other HTML as Chromium draws it.
class DrawingView : public ImageView
{
    Q_OBJECT

public:
    using ImageView::ImageView;

    void display(const View &view) override;
    bool isConverting() const override { return m_drawing.isRunning() || ImageView::isConverting(); }

protected:
    QString absence() const override { return m_problem; }
    /// A page's text would blur.
    bool mayEnlarge() const override { return m_drawn.isEmpty(); }

private:
    void draw();

    /// The HTML that is to be on show, and the one that is or is being drawn.
    QString m_wanted;
    QString m_drawn;
    QString m_problem;
    TaskSlot m_drawing{this};
};

} // namespace es
