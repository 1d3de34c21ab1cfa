#!/usr/bin/env bash
# Installs sigmagrade where an unprivileged user can run it. The system's python3 stays as it is:
# Gradescope's own harness needs it.
set -euo pipefail
umask 022
source=$(cd "$(dirname "$0")" && pwd)
prefix=/opt/sigmagrade

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-pip

# uv fetches this version of Python unless the system has it, and PyTorch's CPU build if the course needs it.
python3 -m pip install --no-cache-dir --target "$prefix/tools" 'uv>=0.8,<1'
export UV_PYTHON_INSTALL_DIR=$prefix/python UV_NO_CACHE=1
uv=$prefix/tools/bin/uv
PATH=/usr/bin:/bin "$uv" venv --python "$(cat "$source/python-version")" "$prefix/venv"
"$uv" pip install --python "$prefix/venv/bin/python" --compile-bytecode --torch-backend cpu \
    --requirement "$source/requirements.txt" "$source"/sigmagrade-*.whl

# The image's build can leave the uploaded zip here, with the hidden cases in it.
if [ -f /tmp/autograder.zip ]; then chmod go-rwx /tmp/autograder.zip; fi
"$prefix/venv/bin/python" -P -m autograder.lms.gradescope.run "$(dirname "$source")" --self-test
