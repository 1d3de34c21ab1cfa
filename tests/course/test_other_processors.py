import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

OLD_PROCESSOR = {
    "OPENBLAS_CORETYPE": "Nehalem",
    "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
    "ATEN_CPU_CAPABILITY": "default",
    "MKL_ENABLE_INSTRUCTIONS": "SSE4_2",
    "ONEDNN_MAX_CPU_ISA": "SSE41",
}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the settings name x86 instruction sets")
def test_the_bundled_releases_are_current_on_a_processor_that_rounds_otherwise():
    done = subprocess.run(
        [sys.executable, "-m", "autograder", "build", "--check"],
        cwd=Path(__file__).parents[2],
        env=os.environ | OLD_PROCESSOR,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
