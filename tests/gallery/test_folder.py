"""A gallery is replaced whole, and nothing else is ever touched."""

import gc
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from filelock import FileLock

from lifecat.errors import BadInputError
from lifecat.gallery.folder import replacing
from support import lifecat


def build(out, *names):
    with replacing(out) as folder:
        for name in names:
            (folder / name).write_text(name)


def names(folder):
    return {path.name for path in folder.iterdir()} - {".lifecat-gallery"}


def test_a_rebuild_drops_stale_pages(publish, tmp_path):
    site = publish(tmp_path / "site", period=2)
    assert (site / "b3s23/xp2_7.html").exists() and (site / "b36s23/xp2_7.html").exists()
    publish(site, period=18)
    assert not (site / "b3s23/xp2_7.html").exists() and not (site / "b36s23/xp2_7.html").exists()
    assert names(tmp_path) == {"site"}


def test_a_rebuild_keeps_what_others_added(tmp_path):
    build(site := tmp_path / "site", "old")
    (site / "CNAME").write_text("example.org")
    (site / ".git").mkdir()
    build(site, "new")
    build(site, "newer")
    assert names(site) == {"newer", "CNAME", ".git"}
    with pytest.raises(BadInputError, match="move it away"):
        build(site, "CNAME")
    assert (site / "CNAME").read_text() == "example.org"


def test_an_interrupted_build_leaves_the_old_site_whole(publish, tmp_path, monkeypatch, caplog):
    def interrupt(records, _):
        next(records)
        raise KeyboardInterrupt

    site = publish(tmp_path / "site", period=18)
    before = {path: path.read_bytes() for path in site.rglob("*.*")}
    monkeypatch.setattr("lifecat.gallery.site.write_json", interrupt)
    monkeypatch.setattr("lifecat.gallery.folder._TIDYING", 60)
    with pytest.raises(KeyboardInterrupt):
        publish(site, period=20)
    gc.collect()
    assert not caplog.records  # the stream that was cut off ends quietly
    assert {path: path.read_bytes() for path in site.rglob("*.*")} == before
    assert names(tmp_path) == {"site"}


@pytest.mark.parametrize("late", [False, True], ids=["while writing", "while tidying"])
def test_a_stop_does_not_wait_for_a_slow_disk_and_says_how_things_stand(
    varied, tmp_path, monkeypatch, late
):
    def write(_db, _where, out, *_):
        with replacing(out) as folder:
            (folder / "new").touch()
            if not late:
                raise KeyboardInterrupt

    def interrupt(*_):
        monkeypatch.setattr(Path, "unlink", unlink)
        raise KeyboardInterrupt

    build(site := tmp_path / "site", "old")
    unlink = Path.unlink
    monkeypatch.setattr("lifecat.gallery.folder._TIDYING", -1)
    monkeypatch.setattr("lifecat.gallery.site.build", write)
    if late:
        monkeypatch.setattr(Path, "unlink", interrupt)
    stopped = lifecat("gallery", "--out", site, "--db", varied)
    assert (stopped.returncode, names(site)) == (130, {"new" if late else "old"})
    assert stopped.stderr == (
        f"Stopped. The gallery was {'published' if late else 'not changed'}. "
        f"Delete {tmp_path / '.site.lifecat'}, or leave that to the next build.\n"
    )
    build(site, "newer")
    assert names(tmp_path) == {"site"}


@pytest.mark.slow
@pytest.mark.parametrize("renames", range(4))
def test_the_next_build_recovers_from_a_death_at_any_step(tmp_path, renames):
    build(site := tmp_path / "site", "old")
    (site / "CNAME").touch()
    dying = f"""
import os, pathlib, sys
from lifecat.gallery.folder import replacing
left = iter(range({renames}, -1, -1))
sys.addaudithook(lambda event, _: event == "os.rename" and not next(left) and os._exit(9))
with replacing(pathlib.Path(sys.argv[1])) as folder:
    (folder / "new").touch()
"""
    assert subprocess.run([sys.executable, "-c", dying, site], timeout=60).returncode == 9
    with pytest.raises(KeyboardInterrupt), replacing(site):
        raise KeyboardInterrupt
    assert names(site) == {"CNAME", "old" if renames < 2 else "new"}
    assert names(tmp_path) == {"site"}


@pytest.mark.parametrize("name", ["index.html", ".hidden", ".lifecat-gallery"])
def test_a_folder_that_is_not_ours_is_refused(tmp_path, name):
    (site := tmp_path / "site").mkdir()
    (site / name).write_text("mine")
    with pytest.raises(BadInputError, match="not a lifecat gallery"):
        build(site, "new")
    assert [path.read_text() for path in site.iterdir()] == ["mine"]
    assert names(tmp_path) == {"site"}


def test_a_file_is_refused_as_the_folder_or_above_it(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(BadInputError, match="is a file"):
        build(tmp_path / "file")
    with pytest.raises(BadInputError, match="cannot write"):
        build(tmp_path / "file" / "site")


def test_the_current_folder_is_not_pulled_from_under_the_shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInputError, match="current folder"):
        build(tmp_path)


def test_a_link_to_an_empty_folder_stays_a_link(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to("real")
    build(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and names(tmp_path / "real") == {"new"}


def test_two_builds_of_one_folder_do_not_mix(tmp_path):
    with replacing(tmp_path / "site") as folder:
        (folder / "first").touch()
        with pytest.raises(BadInputError, match="another build"):
            build(tmp_path / "site", "second")
    assert names(tmp_path / "site") == {"first"}


def test_a_build_that_is_closing_leaves_the_next_one_alone(tmp_path, monkeypatch):
    site, next_build = tmp_path / "site", ExitStack()

    def release(lock, release=FileLock.release):
        monkeypatch.undo()
        release(lock)
        (next_build.enter_context(replacing(site)) / "second").touch()

    monkeypatch.setattr(FileLock, "release", release)
    with next_build:
        build(site, "first")
    assert (names(site), names(tmp_path)) == ({"second"}, {"site"})
