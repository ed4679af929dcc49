package cli

import (
	"os"
	"strconv"

	"github.com/shirou/gopsutil/v4/process"
)

// mageVariable holds Mage's process id, if a Mage target started this process.
const mageVariable = "ARGONBENCH_MAGE"

// mageDied notices the end of the target above this process, of Mage above that,
// or of the "go tool" above Mage. The last two do not pass SIGTERM on.
// It returns nil if no target started this process.
func mageDied() func() bool {
	pid, err := strconv.ParseInt(os.Getenv(mageVariable), 10, 32)
	if err != nil {
		return nil
	}
	_ = os.Unsetenv(mageVariable) // it is not true of our children
	target, mage := &process.Process{Pid: int32(os.Getppid())}, &process.Process{Pid: int32(pid)}
	above, _ := mage.Ppid()
	name, _ := (&process.Process{Pid: above}).Name()
	lostParent := func(child *process.Process, parent int32) bool {
		now, err := child.Ppid()
		return err == nil && now != parent
	}
	orphaned := parentDied()
	return func() bool {
		return orphaned() || lostParent(target, mage.Pid) || name == "go" && lostParent(mage, above)
	}
}
