"""A 200-frame GIF of the Beale race, against Matplotlib's FuncAnimation of the same marks."""

import tempfile
from pathlib import Path

from matplotlib.animation import FuncAnimation, PillowWriter

import downslope
from benchmarks.timing import best_times
from downslope.render.matplotlib import movies
from downslope.render.matplotlib.drawing import Drawing, new_page

race = downslope.race("radford-beale")


def with_func_animation(path):
    picture, moving = race.picture(), []
    with new_page(8.8, 5.4, dpi=100) as page:
        drawing = Drawing(page.add_subplot(), picture)

        def go_to(step):
            for artist in moving:
                artist.remove()
            moving[:] = drawing.add(picture.moving(step))

        FuncAnimation(page, go_to, movies.timeline(race.scene)[0]).save(path, PillowWriter(fps=25))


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
