"""A challenge from the teacher's warning to her marks, and on a student's phone."""

import csv
from pathlib import Path

from playwright.sync_api import expect

from downslope.scene import complete, to_link

BOWL = {"surface": "bowl", "runners": [{"optimizer": "sgd", "lr": 0.05}]}


def test_setting_and_marking(app):
    app.open(BOWL).panel("Share")
    app.page.get_by_text("Set a challenge").click()
    expect(app.page.get_by_text("also opens the three above")).to_be_visible()
    app.press("Start the challenge")
    expect(app.page.get_by_role("alert")).to_contain_text("already solved")
    app.until(lambda: app.scene.challenge)

    slow = to_link(app.scene.with_runner(0, lr=0.01))
    answers = f"name;link\n<b>Ann</b>;{app.page.url}\n李伟;{slow}\nCy;\nDi;{slow}\n"
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": answers.encode("utf-16")}
    app.page.get_by_label("Mark answers").set_input_files(file)
    expect(app.page.locator(".ds-marks td").first).to_have_text("<b>Ann</b>")
    with app.page.expect_download() as download:
        app.press("Download the marks")
    rows = csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines())
    found = [(row["verdict"], row["identical"]) for row in rows]
    assert found == [("solved", ""), ("unsolved", "1"), ("missing", ""), ("unsolved", "1")]
    app.press("Put these answers away")
    expect(app.page.locator(".ds-marks")).to_have_count(0)

    app.press("Compare", role="link")
    expect(app.page.get_by_text("closed during a challenge")).to_be_visible()
    expect(app.page.get_by_text("Sensitivity")).to_have_count(0)
    app.press("Back to the challenge", role="link")
    expect(app.page.locator(".ds-verdict")).to_contain_text("Solved")
    expect(app.page.get_by_role("alert")).to_have_count(0)


def test_terms_verdict_and_picture_share_a_phones_first_screen(visitor):
    app = visitor(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
    app.open(complete(BOWL | {"challenge": {"steps": 55, "note": "Homework 1, due on Friday"}}))
    for part in (".ds-terms", ".ds-verdict", ".ds-stage"):
        box = app.page.locator(part).bounding_box()
        assert box["y"] > 50 and box["y"] + box["height"] < 760 and box["x"] + box["width"] <= 390
