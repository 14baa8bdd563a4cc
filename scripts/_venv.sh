# shellcheck shell=sh
# Shared by the scripts here. With $root set, `install EXTRAS` makes $root/.venv if there is none,
# and installs the pinned dependencies unless that has been done since they last changed.

venv="${root:?}/.venv"

fail() {
    echo "$1" >&2
    exit 1
}

# Every pinned dependency has a wheel for these versions. Any other would need a compiler.
find_python() {
    for name in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
        if "$name" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))' \
            2>/dev/null; then
            echo "$name"
            return
        fi
    done
    fail "Radio Battleship needs Python 3.11, 3.12, 3.13 or 3.14: install one, or set PYTHON to its path."
}

install() {
    wanted=$({ echo "$root"; cat "$root/pyproject.toml" "$root/constraints.txt"; } | cksum)
    # An install with more extras will do as well.
    for stamp in "$venv"/installed-*"${1:-}"*; do
        if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
            return
        fi
    done
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        "$python" -m venv --clear "$venv" ||
            fail "Python could not make $venv: on Debian or Ubuntu, apt install python3-venv."
    fi
    echo "Installing Radio Battleship's dependencies in $venv ..." >&2
    # The tests' and linters' packages are large, and little of them is ever imported.
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        ${1:+--no-compile} --constraint constraints.txt --editable ".${1:+[$1]}") ||
        fail "The dependencies could not be installed: check the network, and try again."
    echo "$wanted" >"$venv/installed-${1:-site}"
}
