from playwright.sync_api import expect

import downslope
from downslope.optimizers import by_family
from downslope.scene import preset


def test_arrows_and_numbers_follow_the_keyboard(app):
    app.open(preset("radford-beale").with_view(lens=True, field=True))
    app.page.get_by_test_id("scoreboard").get_by_text("RMSprop").click()
    app.panel("Step").until(lambda: not app.js("player.clock.playing"))
    app.seek(30)
    for _ in range(3):
        app.page.keyboard.press("ArrowRight")
    numbers = app.page.locator(".st-key-step-numbers")
    expect(numbers).to_contain_text("From step 33 to 34")
    expect(numbers.locator("annotation")).to_contain_text(
        f"{downslope.race('radford-beale').traces[5].points[34, 0]:.8g}"
    )
    expect(numbers).to_contain_text("Stable limit")
    expect(app.page.locator(".ds-factor")).to_contain_text("Arrows magnified ×")
    expect(app.player.get_by_role("button", name="Rate per axis")).to_be_visible()


def test_every_reference_entry_renders_and_links_to_its_race(app):
    app.page.goto(app.address + "reference")
    for kind in [kind for family in by_family().values() for kind in family][1:]:
        app.page.locator(".st-key-methods").get_by_role(
            "button", name=kind.title, exact=True
        ).click()
        expect(app.page.get_by_text(kind.idea)).to_be_visible()
        app.page.wait_for_selector("[data-test-script-state=notRunning]")
        assert app.page.locator(".katex-error, [data-testid=stException]").count() == 0
    app.page.get_by_text("Where it fails").click()
    app.wait_for_player().until(lambda: "scene=" in app.page.url)
    assert type(app.scene.runners[0].optimizer) is kind
