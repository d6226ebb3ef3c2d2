package lsp

import (
	"errors"
	"syscall"
)

func processRuns(id int) bool {
	process, err := syscall.OpenProcess(syscall.SYNCHRONIZE, false, uint32(id))
	if err != nil {
		return errors.Is(err, syscall.ERROR_ACCESS_DENIED)
	}
	defer syscall.CloseHandle(process)
	state, err := syscall.WaitForSingleObject(process, 0)
	return err != nil || state == syscall.WAIT_TIMEOUT
}
