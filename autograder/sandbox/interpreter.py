"""How a fresh Python for student code is started."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import autograder

FIXED_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "Agg",
    # Besides making results repeatable: a fork hangs if its parent has used two OpenMP threads.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "BLIS_NUM_THREADS": "1",
    "NUMEXPR_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}


def python_command(module: str, settings: dict[str, Any]) -> list[str]:
    """Runs `main()` of one of this package's modules, with the settings as the last argument."""
    code = (
        f"import sys; sys.path.append(sys.argv.pop(1)); from autograder.sandbox.{module} import main; main()"
    )
    package_home = str(Path(autograder.__file__).parent.parent)
    return [
        sys.executable,
        "-P",
        "-u",
        "-c",
        code,
        package_home,
        json.dumps(settings | {"judge": os.getpid()}),
    ]


def search_paths() -> dict[str, str]:
    """The variables by which this Python finds its parts, made independent of the working directory."""
    return {
        name: os.pathsep.join(str(Path(entry).absolute()) for entry in value.split(os.pathsep) if entry)
        for name in ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")
        if (value := os.environ.get(name))
    }
