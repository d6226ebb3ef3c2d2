package store

import (
	"io/fs"
	"syscall"
	"time"
)

// identity returns the inode and the change time, which no program can set back.
func identity(info fs.FileInfo) (uint64, time.Time) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ino, time.Unix(stat.Ctimespec.Unix())
}
