"""Outside the app's own page: a saved file, an embed, a QR code, and behind a proxy."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

import downslope
from downslope.scene import preset, to_link
from tests.browser.driver import ROOT, answers, free_port, serving, wait_until

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def test_the_saved_page_plays_from_disk_also_inside_a_notebook(visitor, tmp_path):
    label = "</script><img src=x>"
    race = downslope.race(preset("cliff").with_runner(0, label=label))
    race.save(tmp_path / "race.html")
    (tmp_path / "cell.html").write_text(
        "<meta charset=utf-8>" + race._repr_html_(), encoding="utf-8"
    )
    app = visitor(tmp_path.as_uri() + "/", offline=True).open(path="race.html")
    app.until(lambda: app.step > 3)
    expect(app.page.get_by_test_id("scoreboard")).to_contain_text(label)
    app.page.goto(app.address + "cell.html")
    expect(app.page.frame_locator("iframe").get_by_test_id("player")).to_have_attribute(
        "data-step", re.compile(r"\d\d")
    )
    assert not [url for url in app.requests if url.startswith("http")]


def test_sharing_exporting_and_embedding(app):
    app.open(preset("cliff").but(steps=10)).panel("Share")
    app.page.get_by_text("Make the file").click()
    with app.page.expect_download() as download:
        app.page.get_by_text("Download downslope-race.gif").click()
    assert download.value.path().read_bytes().startswith(b"GIF89a")
    app.page.get_by_text("Embed the player").click()
    snippet = app.page.locator("code", has_text="iframe").text_content()
    app.page.get_by_text("Show a QR code").click()
    expect(app.page.get_by_alt_text("QR code")).to_be_visible()

    app.page.goto(app.address + "_stcore/health")
    app.page.set_content(snippet)
    embedded = app.page.frame_locator("iframe")
    expect(embedded.get_by_test_id("scoreboard")).to_contain_text("SGD, clipped")
    expect(embedded.get_by_text("Runners", exact=True)).to_have_count(0)


@pytest.mark.skipif(not NGINX and not os.environ.get("CI"), reason="nginx is not installed")
def test_behind_nginx_another_replica_or_a_restart_loses_nothing(visitor, tmp_path):
    front, *ports = (free_port() for _ in range(3))
    site = (
        (ROOT / "deploy/nginx.conf").read_text().replace("listen 80", f"listen 127.0.0.1:{front}")
    )
    site = site.replace(":8501;", f":{ports[0]} max_fails=0;").replace(
        ":8502;", f":{ports[1]} max_fails=0;"
    )
    folders = "".join(
        f"{kind}_temp_path {tmp_path}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    log = f"log_format who '$upstream_addr'; access_log {tmp_path}/access who;"
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{{folders}{log}{site}}}"
    )
    with ExitStack() as stack:
        replicas = {
            port: stack.enter_context(serving(port=port, base="downslope"))[1] for port in ports
        }
        stack.callback(
            subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "errors"]).kill
        )
        address = f"http://127.0.0.1:{front}/downslope/"
        wait_until(lambda: answers(address + "_stcore/health"), "nginx")
        (tmp_path / "access").write_text("")
        app = visitor(address).open(path=to_link(preset("cliff")))
        app.panel("Runners")
        expected = preset("cliff")

        def change(field, value):
            nonlocal expected
            app.type(f"0.{field}", str(value))
            expected = expected.with_runner(0, **{field: value})
            app.until(lambda: app.scene == expected)

        change("lr", 0.3)
        (sticky,) = {int(line.split(":")[1]) for line in (tmp_path / "access").read_text().split()}
        replicas.pop(sticky).kill()
        change("lr", 0.25)  # the other replica takes over
        replicas.popitem()[1].kill()
        stack.enter_context(serving(port=sticky, base="downslope"))
        change("lr", 0.2)
        assert (
            app.wait_for_player().js("player.paths[0].x[1]")
            == downslope.race(expected).traces[0].points[1, 0]
        )
