"""A real JupyterLab on loopback."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

from tests.selfcheck.sheets import environment

_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@contextmanager
def jupyterlab(folder, home, python=sys.executable):
    """Yields a function from a notebook's name to its address."""
    for name, values in _SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    folders = {
        f"JUPYTER{name}_DIR": str(home / name.rpartition("_")[2].lower())
        for name in ("_CONFIG", "_DATA", "_RUNTIME", "LAB_SETTINGS", "LAB_WORKSPACES")
    }
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with (home / "log.txt").open("w") as log:
        server = psutil.Popen(
            [python, "-m", "jupyterlab", *options],
            cwd=folder,
            env=environment(**folders, IPYTHONDIR=str(home / "ipython")),
            stdout=log,
            stderr=subprocess.STDOUT,
        )
    try:
        info, deadline = home / "runtime" / f"jpserver-{server.pid}.json", time.monotonic() + 90
        while "is running at" not in (home / "log.txt").read_text():
            assert server.poll() is None and time.monotonic() < deadline, (home / "log.txt").read_text()
            time.sleep(0.1)
        running = json.loads(info.read_bytes())
        yield lambda name: f"{running['url']}lab/tree/{name}?token={running['token']}"
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


def run_all(page, address):
    """Returns once every cell has run. A cell that raises ends the run, and fails here with its traceback."""
    page.set_default_timeout(90_000)
    page.goto(address)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    page.evaluate("window.jupyterapp.restored.then(() => null)")
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
    errors = page.evaluate(
        """window.jupyterapp.shell.currentWidget.model.toJSON().cells
        .flatMap(cell => cell.outputs ?? []).filter(output => output.output_type === 'error')"""
    )
    assert not errors, errors
