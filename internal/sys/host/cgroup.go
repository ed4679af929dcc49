package host

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cgroups reads Linux's control groups, of either version, by which containers and
// systemd limit a process. On any other system it finds none.
type cgroups struct{ root fs.FS }

var ownCgroups = cgroups{os.DirFS("/")}

// folders lists this process's group and those above it, since a limit on any of them holds.
// A container may see only its own, at the top, so some of the folders may not exist.
func (c cgroups) folders(controller string) (folders []string) {
	for line := range strings.SplitSeq(c.read("proc/self/cgroup"), "\n") {
		fields := strings.SplitN(line, ":", 3) // the hierarchy, its controllers (none in version 2), the group
		if len(fields) < 3 || fields[1] != "" && !slices.Contains(strings.Split(fields[1], ","), controller) {
			continue
		}
		for group := path.Clean("/" + fields[2]); ; group = path.Dir(group) {
			folders = append(folders, path.Join("sys/fs/cgroup", fields[1], group))
			if group == "/" {
				break
			}
		}
	}
	return folders
}

func (c cgroups) read(elem ...string) string {
	text, _ := fs.ReadFile(c.root, path.Join(elem...)) // a missing file sets no limit
	return strings.TrimSpace(string(text))
}

// cpuLimit returns how many CPUs' worth of time the process may take; 0 if there is no limit.
func (c cgroups) cpuLimit() (least float64) {
	for _, folder := range c.folders("cpu") {
		quota, period, found := strings.Cut(c.read(folder, "cpu.max"), " ")
		if !found {
			quota, period = c.read(folder, "cpu.cfs_quota_us"), c.read(folder, "cpu.cfs_period_us")
		}
		if number(period) > 0 {
			least = tighter(least, float64(number(quota))/float64(number(period)))
		}
	}
	return least
}

// memoryLimit returns the bytes that the process may use; 0 if there is no limit.
// Version 1 writes "no limit" as a number larger than any machine's memory.
func (c cgroups) memoryLimit() (least int64) {
	for _, folder := range c.folders("memory") {
		for _, file := range []string{"memory.max", "memory.high", "memory.limit_in_bytes"} {
			least = tighter(least, number(c.read(folder, file)))
		}
	}
	return least
}

// throttled returns how long CPU limits have held the process's groups back so far.
func (c cgroups) throttled() (total time.Duration) {
	units := map[string]time.Duration{"throttled_usec": time.Microsecond, "throttled_time": time.Nanosecond}
	for _, folder := range c.folders("cpu") {
		for line := range strings.Lines(c.read(folder, "cpu.stat")) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
			total += time.Duration(number(value)) * units[key]
		}
	}
	return total
}

// number reads "max", and anything else that is no number, as 0.
func number(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}

// tighter returns the smaller of two limits, where 0 or less means none.
func tighter[Limit int64 | float64](a, b Limit) Limit {
	if b > 0 && (a <= 0 || b < a) {
		return b
	}
	return a
}
