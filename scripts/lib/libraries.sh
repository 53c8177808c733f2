# shellcheck shell=bash
# The Debian and Ubuntu packages of the libraries that archgrid and its tests link, libcurl aside.

# Debian 12's default Boost is 1.74, and archgrid needs 1.81.
boost=1.83
if grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then boost=1.81; fi

# shellcheck disable=SC2034 # for the scripts that source this
library_packages=(
  "libboost$boost-dev" "libboost-url$boost-dev" libcpp-jwt-dev libssl-dev libsqlite3-dev libsqlitecpp-dev nlohmann-json3-dev
  libspdlog-dev libfmt-dev libyaml-cpp-dev libcli11-dev libpugixml-dev libre2-dev libzstd-dev liblz4-dev libarchive-dev
  nettle-dev liblzma-dev libbz2-dev zlib1g-dev libkainjow-mustache-dev libgtest-dev libgmock-dev
)
