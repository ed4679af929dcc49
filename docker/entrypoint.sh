#!/bin/sh
# Runs argonbench as whoever owns the mounted results folder, so that the
# host's user can read and remove what it writes.
set -eu
mkdir -p results
if [ "$(id -u)" = 0 ]; then
  exec setpriv --reuid "$(stat -c %u results)" --regid "$(stat -c %g results)" --clear-groups argonbench "$@"
fi
exec argonbench "$@"
