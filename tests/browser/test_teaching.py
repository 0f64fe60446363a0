"""Lessons, the presenter view, challenges, Chinese, phones and assistive technology."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

OWN_MARKUP = "[class^=ds-]"


def serious_findings(page):
    violations = Axe().run(page, context=OWN_MARKUP).response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"][:120])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]


def test_a_lesson_hides_the_result_until_a_prediction_and_spares_the_visitors_race(app):
    app.open("plateau")
    app.page.get_by_role("link", name="Lessons").click()
    board = app.page.get_by_test_id("scoreboard")
    expect(app.page.get_by_text("Your prediction")).to_be_visible()
    expect(board).not_to_contain_text("minimum")
    app.page.get_by_role("radio", name="Momentum").check()
    app.page.get_by_text("Commit, and watch").click()
    expect(app.page.get_by_text("You said: Momentum. The answer: Adadelta.")).to_be_visible()
    app.until(lambda: app.step > 3)

    app.page.get_by_text("Present", exact=True).click()
    expect(app.page.get_by_test_id("stHeader")).to_be_hidden()
    app.settle().page.keyboard.press("PageDown")
    expect(app.page.get_by_text("Where does it finish now?")).to_be_visible()
    app.until(lambda: "lesson=radford&part=2" in app.page.url)
    app.page.keyboard.press("PageDown")
    expect(app.page.get_by_text("✓ 2. First")).to_be_visible()
    app.page.keyboard.press("Escape")
    app.page.get_by_role("link", name="Race", exact=True).click()
    expect(board).to_contain_text("Stalled on the flat")
    app.page.get_by_role("link", name="Lessons").click()
    expect(app.page.get_by_text("Part 2 of 2")).to_be_visible()
    app.press("Previous")
    expect(app.page.get_by_text("Part 1 of 2")).to_be_visible()
    app.page.get_by_text("Open in the race").click()
    app.until(lambda: "scene=" in app.page.url and app.scene.goal.radius == 1)


def test_a_challenge_from_teacher_to_student(app):
    app.open({"surface": "bowl", "runners": [{"optimizer": "momentum", "lr": 0.001}]}).panel(
        "Share"
    )
    app.page.get_by_text("Set a challenge").click()
    app.page.get_by_text("Start the challenge").click()
    app.until(lambda: app.scene.challenge)
    app.open(app.page.url).panel("Runners")
    verdict = app.page.locator(".ds-verdict")
    expect(verdict).to_contain_text("Not yet")
    assert app.box("0.momentum").is_disabled()
    app.type("0.lr", "0.01")
    expect(verdict).to_contain_text("Solved")
    assert not serious_findings(app.page)


def test_a_chinese_phone_with_reduced_motion(visitor):
    phone = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
    app = visitor(locale="zh-CN", reduced_motion="reduce", color_scheme="dark", **phone).open(
        "cliff"
    )
    expect(app.page.get_by_test_id("scoreboard")).to_contain_text("停滞在平地")
    box = app.page.locator(".ds-transport").bounding_box()
    assert box["y"] + box["height"] < 600 and box["x"] + box["width"] <= 390
    assert app.step == 0 and not app.js("player.clock.playing")
    app.page.get_by_label("播放").tap()
    app.until(lambda: app.step > 2)

    def swipe(across, up):
        x, y = app.spot(0.3, 0.8)
        gesture = {
            "x": x,
            "y": y,
            "xDistance": across,
            "yDistance": -up,
            "gestureSourceType": "touch",
        }
        app.context.new_cdp_session(app.page).send("Input.synthesizeScrollGesture", gesture)
        app.settle()

    swipe(0, 60)  # this scrolls, and nothing else
    assert app.js("player.paths[0].x[0]") == -2
    swipe(100, 0)
    app.until(lambda: app.scene.start[0] > 5)
    app.page.touchscreen.tap(*app.spot(0.5, 0.25))
    app.until(lambda: app.scene.start == pytest.approx((5.5, 1.5), abs=0.2))
    assert not serious_findings(app.page)

    moved = app.scene
    app.panel("分享")
    expect(app.page.get_by_text("显示二维码")).to_be_visible()
    app.page.get_by_text("English").tap()
    expect(app.page.get_by_text("Show a QR code")).to_be_attached()
    app.panel("Surface")
    expect(app.page.get_by_label("Built-in surface").locator(":checked")).to_have_text("Cliff")
    assert app.scene == moved
