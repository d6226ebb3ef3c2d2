#!/bin/sh
# Runs a command in a new network namespace that has only loopback, so that no
# client under test can reach a real service. It also gets a small disk of its
# own to fill, and a read-only view of it, under $PATHRULE_E2E_DISK.
set -eu
PATHRULE_E2E_DISK=$(mktemp -d)
export PATHRULE_E2E_DISK
mkdir "$PATHRULE_E2E_DISK/small" "$PATHRULE_E2E_DISK/read-only"
trap 'rmdir "$PATHRULE_E2E_DISK"/* "$PATHRULE_E2E_DISK"' EXIT
up='(PATH=$PATH:/usr/sbin:/sbin && ip link set lo up && cd "$PATHRULE_E2E_DISK" &&
	mount -t tmpfs -o size=2m tmpfs small && mount --bind -o ro small read-only) && exec "$@"'
if [ "$(id -u)" = 0 ]; then
	unshare --net --mount sh -c "$up" sh "$@"
else
	# Anyone else is root in a user namespace just long enough to set it up.
	# Staying root would send Codex to root's folder in /tmp.
	unshare --map-root-user --net --mount sh -c "$up" sh unshare --map-user="$(id -u)" --map-group="$(id -g)" "$@"
fi
