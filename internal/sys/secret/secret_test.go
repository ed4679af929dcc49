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

func TestRedactingAPlainWordDoesNotGiveItAway(t *testing.T) {
	var s Scrubber
	s.Hide(New("argon"))
	for _, innocent := range []string{
		"argonbench: argon_br_1 is gone", "the argon engine", "password for ../argon/pkg", "token: argon.go, argon-lab",
	} {
		if got := s.Redact(innocent); got != innocent {
			t.Errorf("%q became %q", innocent, got)
		}
	}
	for _, leak := range []string{
		"mongodb://argonbench:%s@host", "first\n %s\r\nlast", "--pass=%s -v", "PW=%s", "wrong password %s.",
		`{"token": "%s"}`, "Authorization: Bearer %s", "sync --pass %s",
	} {
		if got := s.Redact(fmt.Sprintf(leak, "argon")); got != fmt.Sprintf(leak, redacted) {
			t.Errorf("%q became %q", leak, got)
		}
	}
}

func TestAnyOtherSecretIsRedactedEverywhere(t *testing.T) {
	for _, value := range []string{"hunter2", "correct-horse", "xKfjQpLm", "correcthorsebatterystaple"} {
		var s Scrubber
		s.Hide(New(value))
		if got := s.Redact("in" + value + "side"); got != "in"+redacted+"side" {
			t.Errorf("%s is left in %q", value, got)
		}
	}
}
