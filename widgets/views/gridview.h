#pragma once

#include "gridpainter.h"

#include <QWidget>

namespace es {

/// A grid with its agent, and either its trail or how often each cell was visited.
class GridView : public QWidget
{
    Q_OBJECT

public:
    explicit GridView(QWidget *parent = nullptr);

    void setScene(GridScene scene, std::vector<grid::Position> path);
    void setOverlay(GridOverlay overlay);

    const GridScene &scene() const { return m_scene; }

protected:
    void paintEvent(QPaintEvent *event) override;
    bool event(QEvent *event) override;

private:
    GridScene m_scene;
    std::vector<grid::Position> m_path;
    GridOverlay m_overlay = GridOverlay::Trail;
};

} // namespace es
