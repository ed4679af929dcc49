package prompt

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestDurationsAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"25.4 ms": 25400 * time.Microsecond, "1.5 Min": 90 * time.Second, "9 min 26 s": 566 * time.Second, "2 seconds": 2 * time.Second,
		"12": 0, "1,5 s": 0, "-1s": 0, "0": 0, "1:30": 0, "1 5 s": 0,
	} {
		if got, err := ParseDuration(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestTimeTakesADurationOrTwoPresses(t *testing.T) {
	var out strings.Builder
	p := New(strings.NewReader("soon\r\n 3 s \r\n\n\n\n4s\n"), &out, func() func() { return func() {} })
	typed, _ := p.Time(t.Context(), "Go.")
	pressed, _ := p.Time(t.Context(), "Go.")
	corrected, _ := p.Time(t.Context(), "Go.")
	_, err := p.Time(t.Context(), "Go.")
	if typed != 3*time.Second || pressed <= 0 || corrected != 4*time.Second || !errors.Is(err, ErrNoAnswer) {
		t.Errorf("got %v, %v, %v, %v", typed, pressed, corrected, err)
	}
	if !strings.Contains(out.String(), `"soon" is not a duration`) {
		t.Errorf("no second chance in %q", &out)
	}
}
