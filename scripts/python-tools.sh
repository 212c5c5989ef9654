#!/usr/bin/env bash
# Keeps build/venv in step with scripts/requirements.txt: the Python that tests and checks use.
set -euo pipefail
cd "$(dirname "$0")/.."

cmp -s scripts/requirements.txt build/venv/requirements.txt && exit 0
echo "Installing the Python test tools in build/venv." >&2
# The system's own Python is the one whose venv module and headers packages.sh installs.
python=/usr/bin/python3
[[ -x $python ]] || python=python3
"$python" -m venv build/venv
build/venv/bin/pip install --quiet --disable-pip-version-check -r scripts/requirements.txt >&2
cp scripts/requirements.txt build/venv/
