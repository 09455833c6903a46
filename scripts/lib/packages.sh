# shellcheck shell=bash
# The Debian and Ubuntu packages that the project needs, and the functions that install them.

build_packages=(
  ninja-build # GCC 16 and CMake 4.4 are newer than most distributions', and are taken from the PATH
  libcli11-dev libdeflate-dev libeigen3-dev libfmt-dev libhdf5-dev libpng-dev libtbb-dev libtomlplusplus-dev
  nlohmann-json3-dev
  libblosc-dev libpugixml-dev libtiff-dev zlib1g-dev
  libgmock-dev libgtest-dev libmatio-dev python3-venv
  libopenmpi-dev openmpi-bin # optional
  qt6-base-dev qt6-qpa-plugins fonts-dejavu-core xauth xvfb # for the viewer and its tests; optional
  libfftw3-dev # for the benchmarks only
)
lint_packages=(clang-22 clang-format-22 clang-tidy-22 git shellcheck)

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so install the equivalents of these yourself: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  # One broken third-party source fails the update, though the lists that matter were fetched.
  "${as_root[@]}" apt-get update -qq || echo "Some package lists could not be updated; trying with the rest." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

# Makes a Python environment in the folder $1, unless it already holds the requirements of the file $2.
install_python_environment() {
  ! cmp --silent "$2" "$1/requirements.txt" || return 0
  [[ -x $1/bin/pip ]] || python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$2"
  cp "$2" "$1/requirements.txt"
}

install_build_packages() { install_missing "${build_packages[@]}"; }
install_lint_packages() { install_missing "${build_packages[@]}" "${lint_packages[@]}"; }
