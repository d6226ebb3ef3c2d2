package store

import (
	"encoding/binary"
	"hash/fnv"
	"io/fs"
	"time"
)

// stamp stands for one version of a file, or of a whole listing.
type stamp struct {
	sum int64
	// settled is false for a file so new that a second write could leave the
	// same times: some file systems count in steps of two seconds.
	settled bool
}

var timeStep = 2 * time.Second

func stampOf(info fs.FileInfo, now time.Time) stamp {
	inode, changed := identity(info)
	var buf [32]byte
	for i, n := range []int64{info.Size(), info.ModTime().UnixNano(), changed.UnixNano(), int64(inode)} {
		binary.LittleEndian.PutUint64(buf[8*i:], uint64(n))
	}
	h := fnv.New64a()
	h.Write(buf[:])
	return stamp{int64(h.Sum64()), now.Sub(changed).Abs() > timeStep}
}

func (l listing) stamp() stamp {
	h, settled := fnv.New64a(), true
	var buf []byte
	for _, file := range l {
		buf = binary.LittleEndian.AppendUint64(append(buf[:0], file.source...), uint64(file.stamp.sum))
		h.Write(buf)
		settled = settled && file.stamp.settled
	}
	return stamp{int64(h.Sum64()), settled}
}

// stored is the form that goes into the index. Zero matches nothing, so what
// was not settled is read again next time.
func (s stamp) stored() int64 {
	if !s.settled {
		return 0
	}
	return s.sum
}

func (s stamp) matches(stored int64) bool { return stored != 0 && stored == s.sum }
