"""What browsers differ in most, tried in Firefox from disk."""

import pytest

from firefox import firefox
from support import wait_for


@pytest.mark.slow
def test_back_a_download_and_a_run_in_the_playground(disk, site, tmp_path):
    with firefox(tmp_path) as browser:
        browser.call("Navigate", url=disk + "search.html?q=xq4_153")
        browser.element("ElementClick", "#results a")
        browser.element("ElementClick", "#playground")
        browser.element("ElementClick", "#finish")
        assert browser.element("GetElementText", "#ending a") == "glider"
        for _ in range(2):
            browser.call("Back")
        assert browser.element("GetElementText", "#results a:focus b") == "glider"
        browser.call("Navigate", url=disk + "data.html")
        browser.element("ElementClick", "[data-pieces]")
        saved, published = tmp_path / "catalogue.json", (site / "catalogue.json").read_bytes()
        wait_for(lambda: saved.exists() and saved.read_bytes() == published, 20)
