package audit

import (
	"errors"
	"testing"

	"github.com/argonbench/argonbench/internal/suite"
)

func TestShrinkingAdoptsAWrongAnswerAndNeverLetsItGo(t *testing.T) {
	crash, wrong := outcome{miss: errors.New("crash")}, outcome{miss: suite.Wrong("count", 1, 2)}
	if !wrong.replaces(crash) || !wrong.replaces(wrong) || !crash.replaces(crash) {
		t.Error("a miss that is as grave was passed over")
	}
	if crash.replaces(wrong) || (outcome{}).replaces(crash) {
		t.Error("a lesser miss was adopted")
	}
}
