# shellcheck shell=sh
# Shared by the scripts here. With $root set, `install EXTRAS` makes $root/.venv if there is none,
# and installs the pinned dependencies unless that has been done since they last changed.

venv="${root:?}/.venv"

fail() {
    echo "$1" >&2
    exit 1
}

find_python() {
    for name in "${PYTHON:-python3}" python3.14 python3.13 python3.12 python3.11 python; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    fail "Radio Battleship needs Python 3.11 or newer: install it, or set PYTHON to its path."
}

install() {
    stamp="$venv/installed-${1:-site}"
    wanted=$({ echo "$root"; cat "$root/pyproject.toml" "$root/constraints.txt"; } | cksum)
    if [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]; then
        return
    fi
    echo "Installing Radio Battleship's dependencies in $venv ..." >&2
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        "$python" -m venv --clear "$venv" ||
            fail "Python could not make $venv: on Debian or Ubuntu, apt install python3-venv."
    fi
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint constraints.txt --editable ".${1:+[$1]}") ||
        fail "The dependencies could not be installed: check the network, and try again."
    echo "$wanted" >"$stamp"
}
