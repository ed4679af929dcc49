package secret

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestAStringNeverPrints(t *testing.T) {
	holder := struct{ Open, closed String }{New("hunter2"), New("hunter2")}
	encoded, _ := json.Marshal(holder)
	if text := fmt.Sprintf("%v %+v %#v %s", holder, holder, holder, encoded); strings.Contains(text, "hunter2") {
		t.Error(text)
	}
}

type buffer struct{ strings.Builder }

func (*buffer) Close() error { return nil }

func TestALogIsScrubbedHoweverItIsWritten(t *testing.T) {
	var s Scrubber
	s.Hide(New("p@ss word"))
	s.Label("/somewhere/run", "<results>")
	var out buffer
	log := s.Writer(&out)
	for _, b := range []byte("p@ss word p%40ss+word\n" + `{"dbPath":"/somewhere/run/work","lib":"/usr/lib/x.so"} GET /api/v1/projects http://h/usr/x`) {
		if _, err := io.WriteString(log, string(b)); err != nil {
			t.Fatal(err)
		}
	}
	want := "<redacted> <redacted>\n" + `{"dbPath":"<results>/work","lib":"<host>/x.so"} GET /api/v1/projects http://h/usr/x`
	if err := log.Close(); err != nil || out.String() != want {
		t.Errorf("got  %s (%v)\nwant %s", out.String(), err, want)
	}
}
