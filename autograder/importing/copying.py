"""Copies an nbgrader source folder under reference/, with its metadata brought up to date by nbgrader."""

import shutil
import tempfile
import warnings
from contextlib import chdir
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbgrader.nbgraderformat import MetadataValidator

from autograder.course.imported import (
    MARK_NAME,
    ReleaseSettings,
    declares_exercises,
    is_imported,
    read_notebooks,
)
from autograder.errors import AuthorError, UsageError
from autograder.submissions.archive import is_litter

_MARK_COMMENT = "# These notebooks come from nbgrader. This file says how they are released.\n"
_IGNORED = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]


def copy_source(source: Path, target: Path, force: bool) -> list[str]:
    """Returns remarks for the instructor. Nothing is changed unless the notebooks can be read."""
    if not any(source.glob("[!.]*.ipynb")):
        inner = sorted({str(path.parent) for path in source.glob("**/[!.]*/[!.]*.ipynb")})
        hint = (
            f"Name one assignment's folder, such as {inner[0]}"
            if inner
            else "Turn scripts into notebooks with jupytext first."
        )
        raise UsageError(f"{source} holds no notebook. {hint}")
    is_in_place = source.resolve() == target.resolve()
    if not is_in_place and target.resolve().is_relative_to(source.resolve()):
        raise UsageError(
            f"The course would lie inside {source}. Name another place for it with --course DIR."
        )
    if target.exists() and not is_in_place and not (force and is_imported(target)):
        again = "Replace its files with --force, or choose" if is_imported(target) else "Choose"
        raise UsageError(f"{target} exists already. {again} another name with --name.")
    config, root = _nbgrader_config(source)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, target.name)
        remarks = _copy_files(source, draft, config.CourseDirectory.get("ignore", _IGNORED))
        if not is_imported(draft):
            settings = _release_settings(config, root, draft).model_dump(mode="json")
            (draft / MARK_NAME).write_text(_MARK_COMMENT + yaml.safe_dump(settings, sort_keys=False), "utf-8")
        for path in sorted(draft.glob("*.ipynb")):
            remarks += _upgrade(path, source / path.name)
        try:
            notebooks = read_notebooks(draft)
        except AuthorError as error:
            raise UsageError(str(error).replace(str(draft), str(source))) from None
        if not any(cell.earns_points for notebook in notebooks for cell in notebook.cells):
            raise UsageError(
                f"No cell in {source} is marked for nbgrader as a test, a manually graded answer or a task."
            )
        shutil.copytree(draft, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return remarks


def _copy_files(source: Path, draft: Path, ignored: list[str]) -> list[str]:
    remarks: list[str] = []

    def left_out(folder: str, names: list[str]) -> set[str]:
        paths = [Path(folder, name) for name in names]
        inner = [path for path in paths if path.suffix == ".ipynb" and path.parent != source]
        remarks.extend(
            f"{path} is left out, as nbgrader leaves out notebooks in subfolders." for path in inner
        )
        litter = [path for path in paths if path.name.startswith(".") or is_litter(path.name, path.is_dir())]
        return {path.name for path in inner + litter} | shutil.ignore_patterns(*ignored)(folder, names)

    try:
        shutil.copytree(source, draft, ignore=left_out, copy_function=shutil.copyfile)
    except OSError as error:
        raise UsageError(f"{source} cannot be copied: {error}") from None
    return remarks + [
        f"{path.name} is not released, since its name begins with _. Rename it if students need it."
        for path in sorted(draft.glob("_*.py"))
        if declares_exercises(path)
    ]


def _nbgrader_config(source: Path) -> tuple[Any, Path]:
    """As nbgrader would read it in the course that the folder lies in. That runs its config files."""
    from nbgrader.apps.baseapp import NbGrader

    above = source.resolve().parents
    root = next((folder for folder in above if (folder / "nbgrader_config.py").is_file()), above[0])
    with chdir(root):
        app = NbGrader(log_level="ERROR")
        app.load_config_file()
    return app.config, root


def _release_settings(config: Any, root: Path, draft: Path) -> ReleaseSettings:
    from nbgrader import preprocessors

    solutions = preprocessors.ClearSolutions(config=config)
    tests, schemes = (
        preprocessors.ClearHiddenTests(config=config),
        preprocessors.ClearMarkScheme(config=config),
    )
    around = {}
    for part in ("header", "footer"):
        if path := config.IncludeHeaderFooter.get(part):
            around[part] = f"_{part}.ipynb"
            try:
                shutil.copyfile(root / path, draft / around[part])
            except OSError as error:
                raise UsageError(f"The {part} {root / path} cannot be read: {error.strerror}.") from None
    return ReleaseSettings(
        code_stub=solutions.code_stub.get("python", ReleaseSettings().code_stub),
        text_stub=solutions.text_stub,
        solution=(solutions.begin_solution_delimeter, solutions.end_solution_delimeter),
        hidden_tests=(tests.begin_test_delimeter, tests.end_test_delimeter),
        mark_scheme=(schemes.begin_mark_scheme_delimeter, schemes.end_mark_scheme_delimeter),
        header=around.get("header", ""),
        footer=around.get("footer", ""),
    )


def _without_our_parts(notebook: Any, mark: dict[str, Any], folder: Path) -> None:
    """Undoes `autograder nbgrader`. An added exercise leaves its placeholder."""
    if not mark.get("notebook"):
        raise ValueError("it was written by `autograder nbgrader`, from an assignment that is ours already")
    answers = {ids["answer"]: name for name, ids in mark["exercises"].items() if ids["answer"]}
    cells = []
    for cell in notebook.cells:
        key = cell.metadata.get("nbgrader", {}).get("grade_id")
        if key in answers:
            cells.append(
                nbformat.from_dict(
                    {"cell_type": "raw", "metadata": {}, "source": f"sigmagrade: {answers[key]}"}
                )
            )
            cells[-1].update({"id": key} if "id" in cell else {})
        elif not cell.metadata.get("sigmagrade"):
            cells.append(cell)
    notebook.cells = cells
    for path in (folder / "checks.json", *folder.glob("sigmagrade-*.whl")):
        path.unlink(missing_ok=True)


def _upgrade(path: Path, original: Path) -> list[str]:
    """A notebook that is up to date stays as it is, byte for byte."""
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reader.reads(path.read_bytes())
            before = nbformat.writes(notebook)
            notebook = MetadataValidator().upgrade_notebook_metadata(nbformat.convert(notebook, 4))
            is_old = nbformat.writes(notebook) != before
            if mark := notebook.metadata.pop("sigmagrade", None):
                _without_our_parts(notebook, mark, path.parent)
            if is_old or mark:
                nbformat.write(notebook, path)
    except Exception as error:  # nbformat passes on whatever a damaged file makes it raise
        raise UsageError(f"{original} cannot be read as a notebook: {str(error)[:200]}") from None
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if not language.lower().startswith("python"):
        raise UsageError(f"{original} is written in {language}. Only Python notebooks can be graded.")
    return [f"{path.name}: its metadata was in an older format, and is upgraded in the copy."] * is_old
