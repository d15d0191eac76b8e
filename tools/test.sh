#!/bin/sh
# Run the tests, after installing what they need into .venv and .tools. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/.."

if [ ! -x .tools/uv/bin/uv ]; then
    python3 -m venv .tools/uv
    .tools/uv/bin/pip install --quiet uv
fi
.tools/uv/bin/uv sync --quiet --locked --all-extras

# Without micromamba, the tests that need MicroPython use the one at hand, or skip.
if [ ! -x .tools/conda/bin/micropython ] && command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$PWD/.tools/conda" --override-channels --channel conda-forge micropython
fi

export PATH="$PWD/.venv/bin:$PWD/.tools/conda/bin:$PATH"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 # pytest already uses every core
exec pytest --numprocesses auto --dist loadfile -ra "$@"
