#!/usr/bin/env bash
# Runs the tests with Python for Windows under Wine: `make test-windows`. Arguments go to pytest.
# It needs micromamba, and Debian's wine, wine64 and gcc-mingw-w64-x86-64.
set -euo pipefail
cd "$(dirname "$0")/.."

version=3.11 # later ones call CopyFile2, which Wine 8 lacks
home=$PWD/.venv/windows
export WINEPREFIX=$home/wine WINEDEBUG=-all

install() {
    .venv/bin/uv pip install --quiet --python-platform windows --python-version "$version" \
        --target "$home/python/Lib/site-packages" "$@"
}

if [[ ! -f $home/made || pyproject.toml -nt $home/made ]]; then
    rm -rf "$home"
    micromamba create --quiet --yes --prefix "$home/python" --platform win-64 --channel conda-forge "python=$version"
    # Wheels built with Rust need this function, which Wine 8 lacks.
    x86_64-w64-mingw32-gcc -shared -o "$home/python/bcryptprimitives.dll" -x c - -ladvapi32 <<'END'
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long size) { return SystemFunction036(bytes, size); }
END
    install ".[test]"
    wine winecfg -v win10
    wineserver --wait
    touch "$home/made"
fi
rm -rf build # or files that are gone would be installed from there
install --reinstall-package stepmark --no-deps .

export WINEDLLOVERRIDES="ucrtbase=n" # NumPy aborts with Wine's own
wineserver 2>/dev/null || true # started apart, or it lists its leaked sockets below pytest's summary
# Python for Windows cannot start on the terminal's or a file's handles, but can on pipes.
true | {
    # Under Wine, a process hangs if a test kills its parent while it starts. It would keep the pipe open.
    trap 'wineserver --kill || true' EXIT
    wine "$home/python/python.exe" -P -m pytest "${@:---numprocesses=auto}"
} 2>&1 | cat
