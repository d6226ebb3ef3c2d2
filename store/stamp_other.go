//go:build !linux && !darwin

package store

import (
	"io/fs"
	"time"
)

// identity has only the modification time to go by here.
func identity(info fs.FileInfo) (uint64, time.Time) { return 0, info.ModTime() }
