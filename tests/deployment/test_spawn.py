"""Jobs where processes are spawned rather than forked, as on macOS."""

import os

from tests.installation import wait_until

STARTUP = """
import billiard, sys
if "--billiard-fork" in sys.orig_argv:
    print("Spawned", flush=True)
else:
    billiard.set_start_method("spawn")
"""


def test_a_spawned_process_runs_jobs(install_demo, tmp_path):
    (tmp_path / "startup").mkdir()
    (tmp_path / "startup/sitecustomize.py").write_text(STARTUP)
    paths = filter(None, [str(tmp_path / "startup"), os.getenv("PYTHONPATH")])
    site = install_demo(PYTHONPATH=os.pathsep.join(paths))
    site.queue_job("build", {"names": ["cf-pearson-shrunk"]})
    site.start("worker")

    def built():
        assert "Traceback" not in site.output
        return site.attempt("similar", 1, "--model", "cf-pearson-shrunk").returncode == 0

    wait_until(built)
    assert "Spawned" in site.output
