package git

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

// applyPatch has Git apply the working tree's patch to a clone. It returns the
// patch, and the paths where the result is not the working tree.
func applyPatch(t *testing.T, dir string) (patch, differing string) {
	t.Helper()
	patch = string(must(freeze(t.Context(), dir, "")).Patch)
	must(0, os.WriteFile(dir+"/../patch", []byte(patch), 0o644))
	differing, err := shell(dir, `git add -A; tree=$(git write-tree); git clone -qs . ../clone; cd ../clone
git apply --index ../patch; git diff --cached --name-only $tree`)
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, patch)
	}
	return patch, differing
}

func TestGitAppliesThePatch(t *testing.T) {
	dir := prepare(t, `put gone 'a b' 'q"\q' größe tolink todir dir/x run both; : >empty; : >filled; put emptied
ln -s NOTES link; ln -s NOTES tofile; printf x >open; printf 'x\n' >closed; printf 'a\r\nb\r\n' >crlf; printf 'caf\351\n' >latin; save
rm -r gone empty tofile todir dir; put 'a b' 'q"\q' größe 'new one' tofile todir/x dir both filled; : >emptied; : >'new empty'
chmod +x run both; ln -sf app.go link; ln -sf NOTES tolink; echo >>open; printf x >closed; printf 'a\r\nc\r\n' >crlf
printf 'th\351\n' >>latin; git add -A; put app.go`)
	if patch, differing := applyPatch(t, dir); differing != "" {
		t.Errorf("these differ: %s\n%s", differing, patch)
	}
}

func TestGitAppliesPatchesOfRandomEdits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := []string{"a\n", "b\n", "\n", "-- a\n", "++ b\n", "\\ c\n", "d\r\n", "e", "\xff\n"}
	line := func() string { return lines[random.IntN(len(lines))] }
	dir, edited := prepare(t, ""), map[string]string{}
	for i := range 300 {
		var old, updated strings.Builder
		for range random.IntN(2 + i) {
			next := line()
			old.WriteString(next)
			if random.IntN(2+i%20) == 0 {
				next = strings.Repeat(line(), random.IntN(3))
			}
			updated.WriteString(next)
		}
		path := fmt.Sprint(dir, "/", i)
		edited[path] = updated.String()
		must(0, os.WriteFile(path, []byte(old.String()), 0o644))
	}
	must(shell(dir, "save"))
	for path, text := range edited {
		must(0, os.WriteFile(path, []byte(text), 0o644))
	}
	if _, differing := applyPatch(t, dir); differing != "" {
		t.Errorf("these differ: %s", differing)
	}
}

func TestPatchNamesWhatItCannotShow(t *testing.T) {
	dir := prepare(t, `printf 'a\0' >NOTES; seq 500000 >app.go; seq 100001 >lib/deep/b.go; put lib/a.go untracked`)
	patch, differing := applyPatch(t, dir)
	const want = "Binary files a/NOTES and b/NOTES differ\nLarge files a/app.go and b/app.go differ\n" +
		"Large files a/lib/deep/b.go and b/lib/deep/b.go differ\ndiff --git a/lib/a.go"
	if !strings.HasPrefix(patch, want) || differing != "NOTES\napp.go\nlib/deep/b.go\nuntracked" {
		t.Errorf("these differ: %s\n%s", differing, patch)
	}
}
