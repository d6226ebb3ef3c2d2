#!/bin/sh
# Prints the licences of Go and of the modules that are linked into pathrule for
# $GOOS and $GOARCH. They ask to be shipped with the binary.
set -eu
{
	echo "go $(go env GOROOT)"
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/pathrule
} | sort -u | while read -r module dir; do
	printf '%s\n\n' "$module"
	find -H "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) -exec cat {} +
	printf '\n\n'
done
