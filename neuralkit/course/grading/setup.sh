#!/usr/bin/env bash
set -euo pipefail
# Gradescope unpacks this zip into source/, but may run a copy of this script from elsewhere.
here="$(cd "$(dirname "$0")" && pwd)"
for source in "$here" "$here/source" /autograder/source; do
    if [ -f "$source/key.json" ]; then break; fi
done
cd "$source"
python=python3
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    python=python3.11  # Ubuntu 22.04 comes with 3.10
fi
if ! "$python" -m venv venv; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y "$python" "$python-venv"
    "$python" -m venv --clear venv
fi
venv/bin/python -m pip install --quiet ./*.whl
# Done once here, so that no student's time goes on listing fonts.
venv/bin/python -c 'import matplotlib.font_manager'
