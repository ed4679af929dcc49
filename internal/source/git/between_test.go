package git

import (
	"slices"
	"strings"
	"testing"
)

func TestBetweenAgreesWithGit(t *testing.T) {
	dir := prepare(t, `git checkout -b side HEAD~2; put s; save side; git checkout main; git merge side; put z; save last`)
	r := open(t, dir)
	for _, ends := range [][2]string{{"main~3", "main"}, {"side", "main"}, {"main~2", "side"}, {"main", "side"}} {
		var got []string
		for _, commit := range must(r.Between(t.Context(), ends[0], ends[1])) {
			got = append(got, commit.Hash+" "+commit.Subject+"\x00")
		}
		want := must(shell(dir, `git log -z --format='%H %s' "$1..$2"`, ends[0], ends[1]))
		if !slices.Equal(splitNames(strings.Join(got, "")), splitNames(want)) {
			t.Errorf("%s: got %q, Git has %q", ends, got, want)
		}
	}
}

func TestBetweenRefusesWhatAShallowCloneCannotShow(t *testing.T) {
	dir := prepare(t, `git tag old HEAD~2; reclone --depth 1; git fetch --depth 1 origin tag old`)
	_, err := open(t, dir).Between(t.Context(), "old", "HEAD")
	wantError(t, err, "--unshallow")
}

func TestTagsAreThoseOfCommits(t *testing.T) {
	dir := prepare(t, `git tag b; git tag -am a a HEAD^; git gc; git tag x/c; git tag key HEAD:NOTES`)
	if got := must(open(t, dir).Tags()); !slices.Equal(got, []string{"a", "b", "x/c"}) {
		t.Errorf("got %q", got)
	}
}
