#!/usr/bin/env bash
# Gives every fuzz target a short run: tools/fuzz.sh [TIME], by default 1s each.
set -euo pipefail
cd "$(dirname "$0")/.."

git grep --untracked -Eo '^func Fuzz[A-Za-z0-9]+' -- '*_test.go' | while IFS=: read -r file declaration; do
	package=./$(dirname "$file") target=${declaration#func }
	echo "$package $target"
	# Go shrinks each new input for up to a minute, and meanwhile tries no other.
	output=$(go test -vet=off -run '^$' -fuzz "^$target\$" -fuzztime "${1:-1s}" -fuzzminimizetime 20x "$package" 2>&1 </dev/null) || {
		echo "$output"
		exit 1
	}
done
