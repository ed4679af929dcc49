package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestWithoutATerminalTheStatusOnlyBreaksALongSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		d := New(&out)
		d.Logf("first")
		d.Statusf("passing")
		time.Sleep(plainEvery / 2)
		d.Statusf("lasting")
		d.Expect(10 * time.Minute)
		time.Sleep(plainEvery)
		resume := d.Pause()
		time.Sleep(10 * plainEvery)
		d.Logf("last")
		resume()
		d.Close()
		if want := "first\n          about 10 min left · lasting\nlast\n"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}

func TestDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		1234 * time.Millisecond: "1.2 s", 119 * time.Second: "119 s", 119 * time.Minute: "119 min", 150 * time.Minute: "2.5 h",
	} {
		if got := Duration(d); got != want {
			t.Errorf("%s is written %s", d, got)
		}
	}
}
