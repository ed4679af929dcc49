package git

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A merge, names of every kind, and enough commits for short hashes to collide.
const tangle = `reclone
git checkout -b side HEAD~2; put s; save 'on the side'; git checkout main; git merge --no-ff -m merged side
git tag light HEAD^; git tag -am note noted HEAD~2; git tag -am outer nested noted; git tag app@1.0.0 side
git tag blob HEAD:NOTES; git tag twice HEAD~2; git branch twice HEAD^; git branch "$(git rev-parse HEAD~3 | cut -c1-5)" side
for i in $(seq 1000); do printf 'commit refs/heads/many\ncommitter t <t@example.invalid> %d +0000\ndata 0\n' $i; done | git fast-import --quiet
git fetch origin;`

func TestRevisionsAgreeWithGit(t *testing.T) {
	for name, script := range map[string]string{
		"loose":    tangle,
		"packed":   tangle + `git gc; git tag -f light side`,
		"grafted":  tangle + `git replace --graft HEAD^ side`,
		"reftable": tangle + reftables + `seq -f 'create refs/tags/t%g HEAD' 900 | git update-ref --stdin; git tag -d light`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := prepare(t, script)
			revs := strings.Fields(`HEAD @ main heads/main refs/heads/side origin origin/main FETCH_HEAD ORIG_HEAD t1 t899
				light noted nested app@1.0.0 twice heads/twice blob absent config ../HEAD
				HEAD^ HEAD^2 HEAD^3 HEAD^0 HEAD~ HEAD~0 @~2 HEAD^2~1 HEAD^^ HEAD~99 HEAD~99999999999999999999 HEAD~x HEAD^- HEAD^@ ^HEAD
				nested^{} nested^{commit} nested^{tag} light^{tag} nested^{}^{tag} HEAD^{object} HEAD^{tree} noted~1
				HEAD:lib HEAD~1:lib HEAD^..HEAD main...side :/second :/^on.*side :/nowhere HEAD^{/first} HEAD^{/!-merged}`)
			revs = append(revs, strings.Fields(must(shell(dir, `git rev-parse HEAD~3 noted HEAD:lib | while read -r id; do
				for n in 2 4 5 7 40; do echo $id | cut -c1-$n; done; echo $id | tr a-f A-F; done
				git rev-list many | cut -c1-4 | sort | uniq -d | grep .`)))...)
			const ask = `for rev; do git rev-parse -q --verify "$(git rev-parse -q --verify "$rev")^{commit}" | grep '^[0-9a-f]' || echo; done; echo`
			answers, r := strings.Split(must(shell(dir, ask, revs...)), "\n"), open(t, dir)
			for i, rev := range revs {
				if got, err := r.Resolve(rev); got != answers[i] {
					t.Errorf("%s: got %q (%v), Git has %q", rev, got, err, answers[i])
				}
			}
		})
	}
}

func TestRefIsFrozenAsCommitted(t *testing.T) {
	dir := prepare(t, `echo 'lib export-ignore' >.gitattributes; save; git tag v1.0.0; git branch old HEAD~2
git clone --bare . ../bare; git update-index --split-index; put app.go untracked`)
	for ref, branch := range map[string]string{"v1.0.0": "", "old": "old", "HEAD": "main", "main~1": ""} {
		got := must(freeze(t.Context(), dir, ref))
		want := splitNames(must(shell(dir, `git ls-tree -rz --name-only "$1"`, ref)))
		if got.Dirty || got.Patch != nil || got.Branch != branch || !slices.Equal(paths(got), want) {
			t.Errorf("%s: got %+v, Git has %q", ref, got, want)
		}
		if bare := must(freeze(t.Context(), dir+"/../bare", ref)); bare.Address != got.Address {
			t.Errorf("%s: a bare clone gives another address", ref)
		}
	}
}

func TestReleaseTag(t *testing.T) {
	for script, want := range map[string]string{
		`git tag v1.0.0 HEAD^; git tag nightly; git tag v2; git tag v2.1; git tag api/v3.0.0`: "",
		`git tag v1.9.0; git tag -am x v1.10.0; git tag v1.10.0-rc.1; git pack-refs --all`:    "v1.10.0",
		`git tag -am x inner; git tag -am y v1.0.0 inner; git tag v2.0.0 HEAD:lib`:            "v1.0.0",
		`git tag 1.2.3+build.4`: "1.2.3+build.4",
		`printf '\357\273\277 1.0.0\r\n' >VERSION; save; git tag v1.0.0; git tag v2.0.0`: "v1.0.0",
		`echo 3.0.0 >VERSION; save; git tag v1.0.0; git tag v2.0.0`:                      "v2.0.0",
		`git tag v1.0.0; put app.go`:                                                     "",
		`git tag v1.0.0; put untracked`:                                                  "",
	} {
		if got := must(freeze(t.Context(), prepare(t, script), "")).ReleaseTag; got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestFirstParents(t *testing.T) {
	dir := prepare(t, `git checkout -b side HEAD^; put s; save; git checkout main; git merge -m "$(printf 'two\nlines\n\nbody')" side`)
	r := open(t, dir)
	var got []string
	for _, commit := range must(r.FirstParents(t.Context(), "HEAD~2", "main")) {
		got = append(got, fmt.Sprint(commit.Hash, " ", commit.Subject))
	}
	if want := must(shell(dir, `git log --first-parent --reverse --format='%H %s' HEAD~3..`)); strings.Join(got, "\n") != want {
		t.Errorf("got %q, Git has %q", got, want)
	}
	if line := must(r.FirstParents(t.Context(), "side", "main^")); line[0].Hash != must(shell(dir, `git merge-base side main^`)) {
		t.Errorf("the line from a side branch begins at %v", line[0])
	}
	must(shell(dir, `git branch orphan "$(git commit-tree -m orphan HEAD^{tree})"`))
	r = open(t, dir)
	for _, c := range [][3]string{
		{"orphan", "main", "shares no commit"},
		{"absent", "main", `"absent": no such`},
		{"main", "main~9", "no such parent"},
	} {
		_, err := r.FirstParents(t.Context(), c[0], c[1])
		wantError(t, err, c[2])
	}
}

func TestDescribeReadsOnlyWhatItKeeps(t *testing.T) {
	dir := prepare(t, `git tag v1.0.0; put lib/a.go; rm -f "$(git rev-parse HEAD:app.go | sed 's|..|.git/objects/&/|')"`)
	got := must(open(t, dir).Describe(t.Context(), func(path string) bool { return path == "lib/a.go" }))
	if len(got.Manifest) != 1 || got.Manifest[0].SHA256 != digest("lib/a.go\nlib/a.go\n") || got.ReleaseTag != "v1.0.0" || got.Branch != "main" {
		t.Errorf("got %+v", got)
	}
}
