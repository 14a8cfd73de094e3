# shellcheck shell=bash disable=SC2034,SC2154
# What ./run needs, and how it gets it. ./run sets `root`, and reads the variables below.

build_packages=(
  g++ cmake ninja-build ccache pkg-config
  libabsl-dev libeigen3-dev libffi-dev libhwy-dev libprotobuf-dev protobuf-compiler
  nlohmann-json3-dev
  libmlir-22-dev mlir-22-tools llvm-22-dev lld-22 libzstd-dev zlib1g-dev
  libgtest-dev libbenchmark-dev libnlopt-dev dataset-fashion-mnist
)
python_packages=(python3-dev python3-venv libopenmpi-dev openmpi-bin)
packaging_packages=(dpkg-dev file)
venv=$root/build/venv

# With relative paths in ccache, the wheel and copies of the sources reuse this build's objects.
# Python sets a locale for what it starts, which must make no difference either.
export CCACHE_BASEDIR=$root CCACHE_SLOPPINESS=locale

step() { printf '\n== %s\n' "$*" >&2; }

is_debian_12() {
  [[ -r /etc/os-release ]] && grep -qx 'ID=debian' /etc/os-release &&
    grep -qx 'VERSION_ID="12"' /etc/os-release
}

# LLVM 22 is in Debian's security suite, which a minimal system does not list. Then this sets
# `apt_sources` to take it from the system's own mirror, and changes no file of the system's.
find_security_suite() {
  apt_sources=()
  local listed mirror
  # shellcheck disable=SC2016 # apt expands these
  listed=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)')
  mirror=$(awk '$1 == "bookworm" && $2 ~ /\/debian\/$/ { print $2; exit }' <<<"$listed")
  [[ $listed != *bookworm-security* && -n $mirror ]] || return 0
  step "Using ${mirror%/}-security too, for this installation only"
  mkdir -p "$root/build"
  {
    [[ ! -f /etc/apt/sources.list ]] || cat /etc/apt/sources.list
    printf '\ndeb %s-security bookworm-security main\n' "${mirror%/}"
  } >"$root/build/sources.list"
  apt_sources=(-o "Dir::Etc::SourceList=$root/build/sources.list")
}

# On Debian 12 this installs those of its arguments that are missing. Elsewhere it lists them, and
# CMake then says if one is not there.
need_packages() {
  if ! is_debian_12; then
    step "This is not Debian 12, so nothing is installed. You need the equivalents of:"
    echo "$*" | fold -s -w 100 >&2
    echo "Without MLIR 22, all but the mlir backend is built." >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  step "Installing ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  find_security_suite
  "${as_root[@]}" apt-get "${apt_sources[@]}" update -qq >&2 ||
    echo "Going on with the package lists that there are." >&2
  if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get "${apt_sources[@]}" install -y -qq --no-install-recommends "${missing[@]}" >&2; then
    echo "The packages could not be installed. Those of version 22 are in bookworm-security." >&2
    exit 1
  fi
}

# Whoever has Rust or Go from its makers keeps that one.
need_rust_and_go() {
  command -v cargo >/dev/null || need_packages cargo-web rustfmt-web rust-web-clippy
  command -v go >/dev/null || need_packages golang-go
}

# The copy of the requirements marks an environment that was made whole.
need_venv() {
  local requirements=$root/tools/requirements.txt
  if cmp -s "$requirements" "$venv/requirements.txt"; then return; fi
  step "Installing the Python tools into build/venv"
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
  cp "$requirements" "$venv/requirements.txt"
}

# configure PRESET [OPTION...]
configure() {
  step "Configuring build/$1"
  cmake --preset "$@" --log-level=WARNING
}

# build PRESET [TARGET]
build() {
  [[ -f build/$1/build.ninja ]] || configure "$1"
  step "Building ${2-everything} in build/$1"
  cmake --build --preset "$1" --parallel "$(nproc)" --target "${2-all}"
}
