import re
import subprocess
import sys
import zipfile

import pytest

from tests.support.browsing import Tab
from tests.support.server import ROOT, wait_for_jobs


@pytest.mark.embedded
def test_the_wheel_serves_with_its_styles_and_extension_from_any_folder(
    server, tmp_path, monkeypatch
):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    installed, elsewhere = tmp_path / "site-packages", tmp_path / "elsewhere"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    elsewhere.mkdir()
    monkeypatch.chdir(elsewhere)
    server.env["PYTHONPATH"] = server.env["PYTHONPATH"].replace(str(ROOT), str(installed), 1)

    server.enrol(ada="named")
    server.start()

    where = server.run("shell", "-v0", "-c", "from kith import settings as s; print(s.ASSETS_DIR)")
    assert where.stdout.strip() == str(installed / "kith")
    browser = Tab(server, "ada").http
    stylesheet = re.search(r'href="(\S+\.css)"', browser.get("/search?q=bees").text)[1]
    assert browser.get(stylesheet).is_success
    assert (installed / "kith/extension/manifest.json").exists()
    wait_for_jobs(server.api("ada"))
