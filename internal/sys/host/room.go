package host

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/shirou/gopsutil/v4/disk"

	"github.com/argonbench/argonbench/internal/page"
)

// FreeDisk returns the bytes free where dir is, or would be made. It is -1 if unknown.
func FreeDisk(ctx context.Context, dir string) int64 {
	dir, _ = filepath.Abs(dir)
	for {
		if usage, err := disk.UsageWithContext(ctx, dir); err == nil {
			return int64(usage.Free)
		}
		if dir == filepath.Dir(dir) {
			return -1
		}
		dir = filepath.Dir(dir)
	}
}

// CheckRoom refuses work that plainly cannot fit the memory, or the disk under dir.
func CheckRoom(ctx context.Context, dir string, diskBytes, memoryBytes int64) error {
	if has := Memory(ctx); has > 0 && has < memoryBytes {
		return fmt.Errorf("this run needs at least %s of memory, and the machine has %s", page.Bytes(memoryBytes), page.Bytes(has))
	}
	if has := FreeDisk(ctx, dir); has >= 0 && has < diskBytes {
		return fmt.Errorf("this run needs at least %s of disk, and %s has %s free", page.Bytes(diskBytes), dir, page.Bytes(has))
	}
	return nil
}
