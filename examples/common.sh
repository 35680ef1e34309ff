# What examples/run, tests/run and .ci/run share. They source it from the checkout's root.
# shellcheck shell=bash

# Installs those of the Debian packages listed in the given files that are missing. Where it
# cannot, it names them and goes on, since what they hold may have been installed another way.
install_packages() {
  local package missing=() sudo=()
  while read -r package; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == ?i* ]] ||
      missing+=("$package")
  done < <(grep -Ehv '^(#|$)' "$@")
  [ ${#missing[@]} -gt 0 ] || return 0

  [ "$(id -u)" -eq 0 ] || sudo=(sudo)
  if command -v apt-get >/dev/null && "${sudo[@]}" true 2>/dev/null; then
    echo "Installing ${missing[*]}"
    "${sudo[@]}" apt-get update -qq || true
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null && return
  fi
  echo "$0: cannot install packages here. If a step below fails, install what these Debian" \
    "packages hold: ${missing[*]}" >&2
}

# Sets mpicc, mpicxx, mpif90 and mpiexec to the programs of an MPI: Debian's "mpich" or "openmpi",
# or, given "", whichever is first on PATH. Fails if that MPI is not there.
find_mpi() {
  local tool path
  for tool in mpicc mpicxx mpif90 mpiexec; do
    path=$(command -v "$tool${1:+.$1}") || return
    printf -v "$tool" %s "$path"
  done
}

# build DIRECTORY [CMAKE_OPTION...]: builds for the MPI that find_mpi chose. Quiet unless it fails.
# shellcheck disable=SC2154
build() {
  local directory=$1 log=$1/build.log options=()
  shift
  mkdir -p "$directory"
  if [ ! -f "$directory/CMakeCache.txt" ] && command -v ninja >/dev/null; then options=(-GNinja); fi
  # Builds for two MPIs differ only in the recorder, so a cache saves much of the second.
  if command -v ccache >/dev/null; then options+=(-DCMAKE_{C,CXX}_COMPILER_LAUNCHER=ccache); fi
  echo "Building in $directory with $mpicc"
  {
    cmake -S . -B "$directory" "${options[@]}" -DMPI_C_COMPILER="$mpicc" \
      -DMPI_CXX_COMPILER="$mpicxx" -DMPI_Fortran_COMPILER="$mpif90" \
      -DMPIEXEC_EXECUTABLE="$mpiexec" "$@" && cmake --build "$directory" -j "$(nproc)"
  } >"$log" 2>&1 || { grep -Ev '^\[[0-9/ %]+\]' "$log" | tail -n 100 >&2 && return 1; }
}
