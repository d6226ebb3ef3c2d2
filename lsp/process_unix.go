//go:build !windows

package lsp

import (
	"errors"
	"syscall"
)

func processRuns(id int) bool { return !errors.Is(syscall.Kill(id, 0), syscall.ESRCH) }
