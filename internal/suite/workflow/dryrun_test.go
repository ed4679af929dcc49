package workflow

import (
	"strings"
	"testing"
	"time"
)

func TestADryRunSaysWhenTheDeadlineIsTooNear(t *testing.T) {
	for timeout, want := range map[time.Duration]bool{time.Second: true, Default().Timeout: false} {
		config := Default()
		config.Timeout = timeout
		if text := config.DryRun(t.Context(), t.TempDir()); strings.Contains(text, "may not end by the deadline") != want {
			t.Errorf("with a deadline of %s:\n%s", timeout, text)
		}
	}
}
