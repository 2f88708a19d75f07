# shellcheck shell=bash
# Shared by start, check and .ci/run: installs what is missing, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build="$root/build"
venv="$root/build/venv"
python_options=(-DSOMBRERO_PYTHON=ON "-DPython_EXECUTABLE=$venv/bin/python")

program_packages=(
  g++ cmake ninja-build pkg-config libhwy-dev libfmt-dev libglm-dev libtomlplusplus-dev libcli11-dev
  nlohmann-json3-dev libpng-dev libglfw3-dev libglew-dev libimgui-dev libfreetype-dev libegl-dev libopengl-dev
  libegl-mesa0 libglx-mesa0 libgl1-mesa-dri fonts-dejavu-core fonts-wqy-microhei libfontconfig-dev libhdf5-dev
  libeigen3-dev libboost-dev libicu-dev libcfitsio-dev libdecor-0-plugin-1-cairo
)
# shellcheck disable=SC2034  # used by the scripts that source this one
{
  python_packages=(python3-dev python3-venv)
  test_packages=(libgtest-dev libgmock-dev xvfb xauth xdotool procps libx11-dev libdrm-dev ffmpeg ccache "${python_packages[@]}")
  install_test_packages=(desktop-file-utils dpkg-dev file groff-base)
  lint_packages=(clang-format clang-tidy libomp-dev glslang-tools shellcheck g++-mingw-w64-x86-64-posix)
  windows_packages=(g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 dpkg-dev make autoconf automake autopoint
    libtool gperf libstb-dev python3 zip xvfb xauth ccache)
}

say() { printf '%s\n' "$*" >&2; }

# Takes a command, which must succeed within a minute.
eventually() {
  for _ in {1..600}; do
    ! "$@" 2>/dev/null || return 0
    sleep 0.1
  done
  say "Gave up waiting for: $*" && return 1
}

debian_release() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }
is_debian_like() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# Installs the program's packages, and any others that are given.
install_missing() {
  wanted_packages=("${program_packages[@]}" "$@")
  is_debian_like || return 0
  local missing=() as_root=() package
  for package in "${wanted_packages[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Installing: ${missing[*]}"
  if (($(id -u) != 0)); then
    command -v sudo >/dev/null || {
      say "There is no sudo. As root, run: apt-get install ${missing[*]}"
      say "Or build without root, as docs/install.md shows."
      exit 1
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq >&2 || say "The package lists could not be refreshed; trying the ones at hand."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Makes a virtual environment with the tools that python/requirements.txt lists, unless it is up to date.
install_python_tools() {
  cmp -s "$root/python/requirements.txt" "$venv/requirements.txt" && return 0
  say "Installing the Python tools into $venv"
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$root/python/requirements.txt" >&2
  cp "$root/python/requirements.txt" "$venv"
}

# Builds the Python package, and lays it out in $build/package as a wheel would.
stage_python_package() {
  install_python_tools
  configure_for_tests "${python_options[@]}"
  compile sombrero sombrero_python sombrero-hdf5-trial
  rm -rf "$build/package"
  cmake --install "$build" --component python --prefix "$build/package" >/dev/null
  cp -r "$root/python/sombrero" "$build/package"
}

# Takes CMake options. The log is shown only if it fails.
configure() {
  local log
  log=$(cmake -S "$root" -B "$build" -G Ninja "$@" 2>&1) && return 0
  say "$log"
  if ! is_debian_like; then
    say "Packages are installed for you only on Debian and Ubuntu. Install your distribution's equivalents of these,"
    say "then run this again (third_party/README.md says what each is):"
    printf '  %s\n' "${wanted_packages[@]}" >&2
  fi
  exit 1
}

# These two move $build to a folder of its own, so that ./start's program keeps its speed. They take CMake options.
configure_for_tests() {
  build="$root/build-check"
  configure -DSOMBRERO_TESTS=ON -DSOMBRERO_BOUNDS_CHECKS=ON "$@"
}
configure_with_sanitizers() {
  build="$root/build-sanitize"
  configure -DSOMBRERO_TESTS=ON -DSOMBRERO_SANITIZE=ON "$@"
  # No test of the program expects this status. OpenGL drivers leak, so leaks are left to scripts/fuzz.
  export ASAN_OPTIONS=exitcode=99:detect_leaks=0 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
}

# Takes targets. Writes to standard error, which leaves standard output to the program.
compile() {
  cmake --build "$build" --target "$@" | { grep --line-buffered -v '^ninja: no work\|Re-checking globbed' || true; } >&2
}

# Takes a release of Debian and a folder, and installs there a minimal system that has apt. It needs root.
make_bare_system() {
  local mirror log
  install_missing debootstrap
  # shellcheck disable=SC2016  # apt's own field
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
  log=$(debootstrap --variant=minbase "$1" "$2" "$mirror" 2>&1) || { tail <<<"$log" >&2 && exit 1; }
  chmod 755 "$2"
  cp /etc/ssl/certs/ca-certificates.crt "$2/trusted.crt" # so that pip trusts what this machine does
}

# Takes that folder and a command. What the command mounts or starts ends with it.
within() {
  unshare --mount --pid --fork --kill-child --root "$1" --mount-proc \
    env -i PATH=/usr/sbin:/usr/bin HOME=/root PIP_CERT=/trusted.crt "${@:2}"
}

# Takes a system's name. Sets $download to a new folder in dist/, with what every download holds.
begin_download() {
  download="$root/dist/sombrero-$(sed -n 's/^project(Sombrero VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")-$1"
  rm -rf "$download"
  mkdir -p "$download"/{fonts,licences,third_party}
  cp -r "$root"/{README.md,CHANGELOG.md,LICENSE,docs} "$download"
  cp "$root/third_party/README.md" "$download/third_party"
  cp /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf "$download/fonts"
  copy_licences fonts-dejavu-core
}

# Takes a download's copy of libicudata, and replaces it with a library that holds no data. That saves 30 MB, and
# the Unicode encodings, which are all that the program converts, need none of it.
empty_icu_data() {
  local name work
  name=icudt$(pkg-config --modversion icu-uc | cut -d . -f 1)
  work=$(mktemp -d)
  icupkg new "$work/${name}l.dat"
  mv "$work/${name}l.dat" "$work/$name.dat" # the library's symbol is named after this file
  genccode --quiet --destdir "$work" "$work/$name.dat"
  gcc -shared -s "-Wl,-soname,${1##*/}" -o "$1" "$work"/*.c
  rm -r "$work"
}

# Takes installed packages.
copy_licences() {
  local package
  for package in "$@"; do cp "/usr/share/doc/$package/copyright" "$download/licences/$package"; done
}
