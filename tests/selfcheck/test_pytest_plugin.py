"""`pytest` in the released folder, and in other projects."""

from xml.etree import ElementTree

from tests.selfcheck.sheets import MIRRORED, NAME, SIGMOID, append, copy_release, fill_in, like_windows, run

# Ours alone: the others that this environment has would take most of the time.
PYTEST = ("pytest", "-p", "no:cacheprovider", "-p", "sigmagrade")
ALONE = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def test_bare_pytest_runs_each_exercise_on_one_load(folder, tmp_path):
    loads, report = tmp_path / "loads.txt", tmp_path / "junit.xml"
    counting = f"odds = print(1, file=open({str(loads)!r}, 'a'), flush=True)"
    append(folder, f"{SIGMOID}\nsigma_neg = '1/(1+e^-x)'\nimport yaml\n{counting}")
    done = run(folder, "pytest", f"--junitxml={report}")
    assert done.returncode == 1 and "27 failed, 1 passed" in done.stdout
    assert done.stdout.count("You import `yaml`") == 1
    failures = {
        case.get("name"): case.findtext("failure") for case in ElementTree.parse(report).iter("testcase")
    }
    assert len(failures) == 28 and failures["sigmoid"] is None
    assert "That is σ(x) itself" in failures["sigma_neg"] and "pytest_items" not in done.stdout
    assert loads.read_text() == "1\n"


def test_k_selects_and_a_file_can_be_named(folder):
    append(folder, f"{SIGMOID}\ninput()")
    fill_in(folder, {"sigmoid": MIRRORED})
    select = ("-k", "sigmoid and not derivative")
    script = run(folder, *PYTEST, f"{NAME}.py", *select, **ALONE, **like_windows())
    assert script.returncode == 0 and "1 passed, 27 deselected" in script.stdout
    notebook = run(folder, *PYTEST, f"{NAME}.ipynb::sigmoid", **ALONE)
    assert notebook.returncode == 1 and "1 failed" in notebook.stdout and "Expected" in notebook.stdout


def test_an_incompatible_release_is_a_plain_error(folder):
    checks = folder / "checks.json"
    checks.write_bytes(checks.read_bytes().replace(b'"format":2', b'"format":3', 1))
    done = run(folder, *PYTEST, **ALONE)
    assert done.returncode == 2 and "Install the wheel" in done.stdout and "released.py" not in done.stdout


def test_other_projects_are_left_alone(tmp_path):
    copy_release(tmp_path / "handouts" / "sheet")
    (tmp_path / "checks.json").write_text('{"made_with": "something else"}')
    (tmp_path / "test_own.py").write_text(
        "import sys\n"
        "def test_own():\n"
        "    assert 'autograder.selfcheck.pytest_plugin' in sys.modules and 'numpy' not in sys.modules"
    )
    done = run(tmp_path, *PYTEST, **ALONE)
    assert done.returncode == 0 and "collected 1 item" in done.stdout
