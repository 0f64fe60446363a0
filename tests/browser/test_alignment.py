"""The canvas against Plotly itself: Plotly draws a marker at a runner's point, and the pixels must
agree.
"""

import io

import numpy as np
import pytest
from PIL import Image

from downslope.scene import preset

ADD_MARKER = """player.stage.picture.Plotly.addTraces(player.stage.picture.plot, {
    type: player.paths[0].z ? "scatter3d" : "scatter", mode: "markers",
    marker: {color: "#ff00ff", size: 8},
    x: [player.paths[0].x[40]], y: [player.paths[0].y[40]],
    z: [player.paths[0].z?.[40]]}).then(() => {
    const plot = player.stage.picture.plot;
    return player.stage.picture.Plotly.restyle(plot, {opacity: 0}, [0]); }).then(() => null)"""


def centre_of_magenta(app):
    pixels = np.array(
        Image.open(io.BytesIO(app.page.locator(".ds-stage").screenshot())).convert("RGB"), dtype=int
    )
    rows, columns = np.nonzero(np.abs(pixels - [255, 0, 255]).sum(axis=2) < 2)
    assert rows.size
    return columns.mean(), rows.mean()


@pytest.mark.parametrize("mode", ["contours", "3d"])
def test_heads_land_where_plotly_puts_the_same_point(app, mode):
    scene = preset("rosenbrock").but(
        runners=[{"optimizer": "adam", "lr": 0.2, "color": "#ff00ff"}], start=(0.5, 2)
    )
    app.open(
        scene.with_view(
            mode=mode, zoom=((-1, 2), (0, 2.5)), camera={"elevation": 70, "azimuth": -100}
        )
    )
    app.seek(40)
    app.page.set_viewport_size({"width": 1200, "height": 700})
    app.until(lambda: app.js("player.stage.layer.moving.width === player.stage.root.clientWidth"))
    ours = centre_of_magenta(app)
    app.js("void (player.stage.layer.moving.hidden = player.stage.layer.settled.hidden = true)")
    app.js(ADD_MARKER)
    app.page.wait_for_timeout(500)
    assert ours == pytest.approx(centre_of_magenta(app), abs=1.5)


def test_the_loss_chart_draws_its_lines_where_plotlys_axes_say(app):
    runners = [
        {"optimizer": "sgd", "lr": 0.25},
        "newton",
    ]  # a quarter of the loss each step; exactly 0 at once
    app.open(
        {"surface": {"formula": "x^2 + y^2"}, "start": [1, 0], "steps": 10, "runners": runners}
    )

    def is_inked(step, loss):
        return app.js(f"""{{
            const {{ xaxis, yaxis }} = player.charts.plot._fullLayout;
            const [x, y] = [xaxis._offset + xaxis.d2p({step}), yaxis._offset + yaxis.d2p({loss})];
            const pen = player.charts.layer.settled.getContext("2d");
            return pen.getImageData(x, y, 1, 1).data[3] > 0;
        }}""")

    assert is_inked(4, 4**-4) and is_inked(8, 4**-8) and not is_inked(4, 4**-6)
    assert is_inked(0.02, 1e-5)


def test_the_fitted_line_runs_through_noiseless_data_also_after_plotting_again(app):
    app.open(
        {"surface": {"name": "linear-regression", "noise": 0, "samples": 10}, "runners": ["newton"]}
    ).seek(5)
    shown = app.player.get_attribute("data-shown")
    app.page.set_viewport_size({"width": 1300, "height": 768})
    app.until(lambda: app.player.get_attribute("data-shown") != shown)
    inked = app.js("""{
        const { layer } = player.inset;
        const { x, y } = layer.projection.project(layer.marks.find(({ type }) => type === "Dots"));
        const pen = layer.moving.getContext("2d");
        return [...x].map((left, i) => pen.getImageData(left, y[i], 1, 1).data[3] > 0);
    }""")
    assert inked == [True] * 10


def test_a_path_that_swings_far_out_of_view_stays_where_the_runner_went(app):
    # x halves and more at each step, while y grows to a million: all late swings pass through x =
    # 0.
    runner = {"optimizer": "sgd", "lr": 0.55}
    app.open(
        {
            "surface": {"name": "bowl", "condition": 4},
            "start": [1, 1],
            "steps": 80,
            "runners": [runner],
        }
    ).seek(80)

    def ink(left, right):
        return app.js(f"""{{
            const [[x0, y], [x1]] = [{left}, {right}].map((x) => {{
                const at = player.stage.layer.projection.project({{ x: [x], y: [3] }});
                return [at.x[0], at.y[0]];
            }});
            const pen = player.stage.layer.moving.getContext("2d");
            const {{ data }} = pen.getImageData(x0, y, x1 - x0, 1);
            return data.some((value) => value > 0);
        }}""")

    assert ink(-0.05, 0.05) and not ink(-4.9, -0.1)
