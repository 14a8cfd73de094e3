#!/usr/bin/env bash
# Puts the .deb files, the tarball and the wheel in dist/.
#
# usage: tools/package.sh PYTHON, where PYTHON has the tools in tools/requirements.txt
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cmake --preset release --log-level=WARNING
cmake --build --preset release --target tapeline_installed
cpack --config build/release/CPackConfig.cmake -B build/packages
mkdir -p dist
mv build/packages/*.deb build/packages/*.tar.gz dist/

# With the same depth, compilers and flags as build/release, ccache has the wheel's objects.
CC=${CC-cc} CXX=${CXX-c++} "$1" -m pip wheel --disable-pip-version-check --no-build-isolation --no-deps \
  --config-settings build-dir=build/wheel --config-settings cmake.define.TAPELINE_WERROR=ON \
  --wheel-dir dist .
