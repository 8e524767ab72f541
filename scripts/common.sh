# shellcheck shell=bash
# What the scripts share. Progress goes to standard error, since standard output may carry data.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages PURPOSE…: installs what scripts/packages lists and the machine lacks.
install_packages() {
  local purpose package missing=() as_root=()
  command -v dpkg-query >/dev/null || return 0
  for purpose in "$@"; do
    # shellcheck disable=SC2013  # package names are words
    for package in $(sed -n "s/^$purpose: //p" "$root/scripts/packages"); do
      dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# configure FOLDER [CMAKE_OPTION…]
configure() {
  local folder=$1
  shift
  # Debian's npm conflicts with a Node.js from elsewhere, which brings its own.
  command -v npm >/dev/null || install_packages node
  cmake -S "$root" -B "$root/$folder" -G Ninja --log-level=WARNING "$@" >/dev/null </dev/null
}

# compile FOLDER TARGET…: silent if all is up to date.
compile() {
  local folder=$1
  shift
  ninja -C "$root/$folder" -j "$(nproc)" "$@" </dev/null |
    { grep --line-buffered -v -e '^ninja: \(Entering\|no work\)' -e 'Re-checking globbed' || true; } >&2
}

# compile_sanitized TARGET…: one tree serves the unit tests and the fuzzers, both under ASan and UBSan.
# Optimising it would take longer than all the tests that run on it.
compile_sanitized() {
  install_packages build test sanitize
  configure build-sanitized -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0 \
    -DXMLMAP_PRECOMPILE=ON -DXMLMAP_TESTS=ON -DXMLMAP_STUDIO=OFF -DXMLMAP_SANITIZE="address;undefined;fuzzer-no-link"
  compile build-sanitized "$@"
}

conda_tool() { command -v micromamba || command -v conda || true; }

# in_conda COMMAND…: runs it in the environment that install_wheel made.
in_conda() { "$(conda_tool)" run -p "$root/build-conda/env" "$@"; }

# install_wheel [BUILD_TYPE]: brings build-conda/env up to date with environment.yml, and installs a wheel of this
# checkout into it. The type None is not optimised, and builds in less than half the time.
install_wheel() {
  local folder=$root/build-conda type=${1:-Release}
  if ! cmp -s "$root/environment.yml" "$folder/environment.yml"; then
    echo "Creating the conda environment in $folder/env" >&2
    rm -rf "$folder"
    "$(conda_tool)" env create -q -y -p "$folder/env" -f "$root/environment.yml" >/dev/null
    cp "$root/environment.yml" "$folder/"
  fi
  echo "Building the wheel" >&2
  rm -f "$folder"/*.whl
  in_conda pip wheel -q --no-index --no-deps --no-build-isolation -w "$folder" "$root" \
    -C build-dir="$folder/$type" -C cmake.build-type="$type" -C cmake.define.XMLMAP_PRECOMPILE=ON \
    -C cmake.define.CMAKE_CXX_FLAGS_NONE=-O0 -C build.tool-args="-j$(nproc)" >&2
  in_conda pip install -q --no-index --no-deps --force-reinstall --root-user-action=ignore "$folder"/*.whl >&2
}
