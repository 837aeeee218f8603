#!/usr/bin/env bash
# usage: hack/unpack-debs.sh PREFIX PACKAGE...
# Unpacks Debian packages, and those of their dependencies that the host lacks,
# into PREFIX. Nothing is installed and no service is started.
set -euo pipefail
prefix=$1
shift
[[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || exit 0

echo "Unpacking $* from Debian" >&2
rm -rf "$prefix"
mkdir -p "$prefix"/.apt/{lists,archives}/partial
# With lists of its own, apt-get needs no root and leaves the host's alone.
apt=(apt-get -qq -o "Dir::State::Lists=$prefix/.apt/lists" -o "Dir::Cache=$prefix/.apt" -o Debug::NoLocking=true
  -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" install --yes --download-only --reinstall --no-install-recommends "$@" >/dev/null
for deb in "$prefix"/.apt/archives/*.deb; do
  dpkg-deb --extract "$deb" "$prefix"
done
rm -rf "$prefix/.apt"
echo "$*" >"$prefix/.packages"
