#!/bin/sh
# Runs a command in a new network namespace that has only loopback, so that no
# client under test can reach a real service.
set -eu
up='PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"'
if [ "$(id -u)" = 0 ]; then
	exec unshare --net sh -c "$up" sh "$@"
fi
# Anyone else is root in a user namespace just long enough to bring loopback up.
# Staying root would send Codex to root's folder in /tmp.
exec unshare --map-root-user --net sh -c "$up" sh unshare --map-user="$(id -u)" --map-group="$(id -g)" "$@"
