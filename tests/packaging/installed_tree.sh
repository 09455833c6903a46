#!/usr/bin/env bash
# Installs a build, moves the installed tree, and builds and runs a program against it.
set -euo pipefail
build=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")/consumer" "$work"
cd "$work"

for component in programs development; do
  cmake --install "$build" --prefix first --component $component >/dev/null
done
mv first prefix
grep -q 'complete .* fpmkit' prefix/share/bash-completion/completions/fpmkit

cmake -S consumer -B build -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build build
prefix/bin/fpmkit simulate -o stack.h5 --size 32 32 --leds 5
build/consumer stack.h5 result.h5
[[ -s result.h5 ]]
