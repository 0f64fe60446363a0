"""A 200-frame GIF of Radford's Beale race, against Matplotlib's FuncAnimation drawing the same
figure.
"""

import tempfile
from pathlib import Path

from matplotlib.animation import FuncAnimation, PillowWriter

import downslope
from benchmarks.timing import best_times
from downslope.export import movies
from downslope.export.plotting import new_sheet
from downslope.export.track import Track

race = downslope.race("radford-beale")


def with_func_animation(path):
    with new_sheet(movies.WIDTH / 100, movies.HEIGHT / 100, dpi=100) as sheet:
        track = Track(sheet, (0.08, 0.1, 0.68, 0.87), race.scene, race.traces, for_print=False)
        track.add_legend(sheet, loc="upper right")
        FuncAnimation(sheet, track.go_to, movies.timeline(race.scene)[0]).save(
            path, PillowWriter(fps=25)
        )


with tempfile.TemporaryDirectory() as folder:
    paths = Path(folder, "ours.gif"), Path(folder, "theirs.gif")
    ours, theirs = best_times(
        lambda: race.save(paths[0]), lambda: with_func_animation(paths[1]), rounds=1
    )
    sizes = [path.stat().st_size / 1e6 for path in paths]
print(
    f"Downslope {ours:.1f} s, {sizes[0]:.1f} MB. FuncAnimation {theirs:.1f} s, {sizes[1]:.1f} MB: "
    f"{theirs / ours:.1f}× faster"
)
