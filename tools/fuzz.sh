#!/usr/bin/env bash
# Gives every fuzz target a short run: tools/fuzz.sh [TIME], by default 1,000 inputs each.
# A count is the same work on a slow machine as on a fast one.
set -euo pipefail
cd "$(dirname "$0")/.."

git grep --untracked -Eo '^func Fuzz[A-Za-z0-9]+' -- '*_test.go' | while IFS=: read -r file declaration; do
	package=./$(dirname "$file") target=${declaration#func }
	echo "$package $target"
	# Go shrinks each new input for up to a minute, and meanwhile tries no other.
	output=$(go test -vet=off -run '^$' -fuzz "^$target\$" -fuzztime "${1:-1000x}" -fuzzminimizetime 20x "$package" 2>&1 </dev/null) || {
		echo "$output"
		exit 1
	}
done
