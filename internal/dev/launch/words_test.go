package launch

import (
	"slices"
	"testing"
)

func TestSplitWords(t *testing.T) {
	got, err := splitWords(` -sizes  1,2 -engine="a b" 'it"s' $HOME '' `)
	if want := []string{"-sizes", "1,2", "-engine=a b", `it"s`, "$HOME", ""}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
	if _, err := splitWords(`-ref "open`); err == nil {
		t.Error("an open quote was accepted")
	}
}
