package git

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// withSubmodule adds dep, which has a submodule of its own, dep/inner.
const withSubmodule = `git config --global protocol.file.allow always
git clone . ../inner; git clone . ../dep
(cd ../dep; git submodule add "$HOME/inner" inner; save inner)
git submodule add "$HOME/dep" dep; git submodule update --init --recursive; save dep
`

// listWithSubmodules asks Git for the files of a checkout and of its submodules.
const listWithSubmodules = `git ls-files -z --cached --others --exclude-standard
git submodule -q foreach --recursive \
	'git ls-files --cached --others --exclude-standard | sed "s|^|$displaypath/|" | tr "\n" "\0"'`

func TestSubmodulesAgreeWithGit(t *testing.T) {
	// Each script is listed under the reason for which it makes the tree dirty.
	for reason, script := range map[string]string{
		"":                           `put dep/x.out dep/inner/bin/x`,
		"dep/app.go: modified":       `put dep/app.go`,
		"dep/inner/new: untracked":   `put dep/inner/new`,
		"dep/inner/NOTES: deleted":   `rm dep/inner/NOTES`,
		"dep: the submodule is at":   `(cd dep; git commit --allow-empty -m empty)`,
		"more: added":                `git submodule add "$HOME/inner" more`,
		"dep/NOTES: changed in the ": `(cd dep; git rm --cached NOTES)`,
	} {
		t.Run(reason, func(t *testing.T) {
			dir := prepare(t, withSubmodule+script)
			got := must(freeze(t.Context(), dir, ""))
			listed := slices.DeleteFunc(splitNames(must(shell(dir, listWithSubmodules))),
				func(name string) bool { return !onDisk(dir, name) })
			if !slices.Equal(paths(got), listed) {
				t.Errorf("got files %q, Git has %q", paths(got), listed)
			}
			for _, file := range got.Manifest {
				if file.SHA256 != digest(string(must(os.ReadFile(dir+"/"+file.Path)))) {
					t.Errorf("%s was frozen with other content", file.Path)
				}
			}
			dirty := must(shell(dir, "git status --porcelain --ignore-submodules=none")) != ""
			if got.Dirty != dirty || !strings.Contains(strings.Join(got.DirtyReasons, "\n"), reason) {
				t.Errorf("got dirty %t (%q), Git has %t", got.Dirty, got.DirtyReasons, dirty)
			}
			if same := must(freeze(t.Context(), dir, "HEAD")).Address == got.Address; !same && !dirty {
				t.Error("the clean working tree and HEAD have different addresses")
			}
		})
	}
}

func TestARevisionHasTheSubmodulesThatItRecords(t *testing.T) {
	dir := prepare(t, withSubmodule+"git tag then")
	want := must(freeze(t.Context(), dir, ""))
	for _, later := range []string{
		`(cd dep; put later; save); save; put dep/app.go`,
		`git checkout -f then; git submodule update -f; git submodule deinit -f dep`,
		`git rm -f dep; save`,
	} {
		must(shell(dir, later))
		if got := must(freeze(t.Context(), dir, "then")); got.Address != want.Address {
			t.Errorf("after %s: got %q, want %q", later, paths(got), paths(want))
		}
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	dir := prepare(t, withSubmodule+`reclone; git worktree add trees/fix; put x.out bin/tool`)
	want := map[string]Omission{
		"dep/": AbsentSubmodule, "trees/fix/": OtherWorktree, "x.out": Ignored, "bin/": Ignored,
	}
	got, committed := must(freeze(t.Context(), dir, "")), must(freeze(t.Context(), dir, "HEAD"))
	if got.Dirty || got.Address != committed.Address || !maps.Equal(got.LeftOut, want) {
		t.Errorf("got %q, dirty for %q, without %v", paths(got), got.DirtyReasons, got.LeftOut)
	}
	if committed.LeftOut["dep/"] != AbsentSubmodule {
		t.Errorf("the commit leaves out %v", committed.LeftOut)
	}
}

func TestAnEditOfASubmoduleIsInThePatch(t *testing.T) {
	dir := prepare(t, withSubmodule+`put dep/inner/app.go app.go`)
	edited := must(freeze(t.Context(), dir, ""))
	must(0, os.WriteFile(dir+"/../patch", edited.Patch, 0o644))
	must(shell(dir, `git checkout .; git -C dep/inner checkout .; git apply ../patch`))
	if got := must(freeze(t.Context(), dir, "")); got.Address != edited.Address {
		t.Errorf("this patch did not bring the edits back:\n%s", edited.Patch)
	}
}

func TestADirectoryBelowTheRootFreezesTheWholeRepository(t *testing.T) {
	dir := prepare(t, "")
	if got := open(t, dir+"/lib/deep").Dir(); got != "lib/deep/" {
		t.Errorf("got the directory %q", got)
	}
	if must(freeze(t.Context(), dir+"/lib/deep", "")).Address != must(freeze(t.Context(), dir, "")).Address {
		t.Error("it has another address than the root")
	}
}
