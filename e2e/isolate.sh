#!/bin/sh
# Runs a command in a new network namespace that has only loopback, so that no
# client under test can reach a real service. Anyone but root gets there through
# a user namespace.
set -eu
user=
[ "$(id -u)" = 0 ] || user=--map-root-user
exec unshare $user --net sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' sh "$@"
