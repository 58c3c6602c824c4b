"""The picture of the server's benchmark."""

import statistics

from matplotlib.figure import Figure

COLORS = ("#c9a227", "#8a6d12", "#3b6fe0", "#b5bac4")


def draw_rungs(measured, path):
    """`measured` has, by work and then by rung, the rate of each round."""
    figure = Figure(figsize=(8, 0.95 * len(measured) + 0.6), layout="constrained")
    for axes, (title, rungs) in zip(figure.subplots(len(measured)), measured.items(), strict=True):
        middles = [statistics.median(rates) for rates in rungs.values()]
        reach = [
            (middle - min(rates), max(rates) - middle)
            for middle, rates in zip(middles, rungs.values(), strict=True)
        ]
        bars = axes.barh(
            list(rungs), middles, xerr=list(zip(*reach, strict=True)), color=COLORS, ecolor="#555"
        )
        axes.bar_label(bars, [f"{middle:,.0f}" for middle in middles], padding=4, fontsize=8)
        axes.set_title(title, loc="left", fontsize=9, fontweight="bold", pad=2)
        axes.set_xticks([])
        axes.margins(x=0.1)
        axes.invert_yaxis()
        axes.tick_params(length=0, labelsize=8)
        axes.spines[:].set_visible(False)
    figure.suptitle("Steps a second: the median, with the lowest and highest round", fontsize=10)
    figure.savefig(path, dpi=110)
    return path
