"""The output folder, and the preview."""

import contextlib
import os
import resource
import socket
import subprocess
import sys
import time
from urllib.request import urlopen

from projects import baserate, contents, edit, write

COMMAND = [sys.executable, "-m", "baserate"]


def test_a_draft_goes_beside_the_site(tiny):
    write(tiny, {"templates/other.md": "# Other"})
    assert baserate("build", tiny).exit_code == 0
    before = contents(tiny / "site")
    for _ in range(2):
        done = baserate("build", tiny, "--only", "other")
        assert done.exit_code == 0 and "site-draft" in done.stdout
    assert contents(tiny / "site") == before
    assert "other.html" in contents(tiny / "site-draft")


def test_a_file_put_in_the_output_during_a_build_is_kept(tiny):
    assert baserate("build", tiny).exit_code == 0
    before = contents(tiny / "site")
    edit(tiny / "scenarios/model.py", "  return", "  Path('site/CNAME').write_text('a')\n  return")
    done = baserate("build", tiny)
    assert done.exit_code == 2 and "CNAME" in done.stderr
    assert contents(tiny / "site") == before | {"CNAME": b"a"}


def test_the_next_build_clears_up_after_a_killed_one(tiny):
    write(tiny, {"scenarios/kill.py": "import os\ndef files(): os._exit(9)"})
    assert subprocess.run([*COMMAND, "build", tiny]).returncode == 9
    assert (tiny / ".baserate-site/.gitignore").read_text() == "*\n"
    (tiny / "scenarios/kill.py").unlink()
    assert baserate("build", tiny).exit_code == 0
    assert not list(tiny.glob(".baserate*"))


def test_an_export_is_replaced_after_another_publisher_has_run_in_it(tiny):
    export = ("build", tiny, "--markdown", "-o", tiny / "out")
    assert baserate(*export).exit_code == 0
    write(tiny / "out", {".cache/x": "theirs", "site/index.html": "theirs"})
    assert baserate(*export).exit_code == 0
    assert (tiny / "out/site/index.html").read_text() == "theirs"


def test_an_output_that_cannot_be_written_is_named(tiny):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run([*COMMAND, "build", tiny], capture_output=True, preexec_fn=limit, env=env)
    assert done.stderr.decode() == f"Error: {tiny / 'site'} could not be written: File too large\n"


def test_the_preview_follows_every_change_and_shows_an_error(tiny):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def shows(text):
        for _ in range(600):
            address = f"http://127.0.0.1:{port}/"
            with contextlib.suppress(OSError), urlopen(address, timeout=30) as page:
                if text in page.read().decode():
                    return True
            time.sleep(0.1)
        return False

    outside = write(tiny.parent, {"outside": "7"}) / "outside"
    with subprocess.Popen([*COMMAND, "serve", tiny, "--port", str(port)]) as server:
        try:
            assert shows("1,234")
            second = subprocess.run(server.args, capture_output=True, text=True, timeout=60)
            assert "choose another with --port" in second.stderr
            write(tiny, {"later/n": "5555"})
            false = "{% claim not model.n %}So.{% endclaim %}"
            far = write(tiny.parent, {"far.csv": "n\n4"}) / "far.csv"
            duck = f"""__import__('duckdb').sql("from '{far}'").fetchall()[0][0] or Path(None or"""
            cached = (
                "  if not (inputs_file := Path('cache')).exists(): inputs_file.write_text('9')\n"
            )
            copy = "cp ../$(echo edistuo | rev) cache"  # which names no path that could be followed
            copied = f"  __import__('os').system({copy!r})\n"
            for name, old, new, shown in [
                ("templates/index.md", "Hi", "A fresh title", "A fresh title"),
                ("data/n", "1234", "4321", "4,321"),
                ("scenarios/model.py", "data/n", "later/n", "5,555"),
                ("later/n", "5555", "6666", "6,666"),
                ("templates/index.md", "A fresh title", false, "line 1: the claim is false"),
                ("templates/index.md", false, "Mended", "6,666"),
                ("scenarios/model.py", "int(", "1000 * int(", "6,666,000"),
                ("scenarios/model.py", "later/n", str(outside), "7,000"),
                (outside, "7", "8", "8,000"),
                ("scenarios/model.py", "Path(inputs_file or", duck, "4,000"),
                (far, "4", "5", "5,000"),
                ("scenarios/model.py", duck, "Path(inputs_file or", "8,000"),
                ("scenarios/model.py", "  return", f"{cached}  return", "9,000"),
                ("cache", "9", "3", "3,000"),
                ("scenarios/model.py", "  return", f"{copied}  return", "8,000"),
                (outside, "8", "6", "6,000"),
            ]:
                edit(tiny / name, old, new)
                assert shows(shown), shown
        finally:
            server.terminate()
