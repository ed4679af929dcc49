package git

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// agreeOnWorktree freezes dir's working tree, and compares that with Git's view.
// If stricter is set, Git must call the tree clean, and Freeze dirty for that reason.
func agreeOnWorktree(t *testing.T, dir, stricter string) {
	t.Helper()
	got, err := freeze(t.Context(), dir, "")
	if err != nil {
		t.Fatal(err)
	}
	const ask = `git rev-parse HEAD; echo "$(git branch --show-current)"; git status --porcelain -uall | wc -l
git ls-files -z --cached --others --exclude-standard`
	answers := strings.SplitN(must(shell(dir, ask)), "\n", 4)
	if got.Commit != answers[0] || got.Branch != answers[1] {
		t.Errorf("got %s on %q, Git has %s on %q", got.Commit, got.Branch, answers[0], answers[1])
	}
	dirty, reasons := strings.TrimSpace(answers[2]) != "0", strings.Join(got.DirtyReasons, "\n")
	if got.Dirty != (dirty || stricter != "") || dirty && stricter != "" || !strings.Contains(reasons, stricter) {
		t.Errorf("got dirty %t (%s), Git has %t", got.Dirty, reasons, dirty)
	}
	listed := slices.DeleteFunc(splitNames(answers[3]), func(name string) bool { return !onDisk(dir, name) })
	if !slices.Equal(paths(got), listed) {
		t.Errorf("got files %q, Git has %q", paths(got), listed)
	}
	for _, file := range got.Manifest {
		if target, err := os.Readlink(dir + "/" + file.Path); err == nil && file.SHA256 != digest(target) ||
			err != nil && file.SHA256 != digest(string(must(os.ReadFile(dir+"/"+file.Path)))) {
			t.Errorf("%s was frozen with other content", file.Path)
		}
	}
	if !got.Dirty && must(freeze(t.Context(), dir, "HEAD")).Address != got.Address {
		t.Error("the clean working tree and HEAD have different addresses")
	}
}

// onDisk tells a listed file from one that is deleted.
func onDisk(dir, name string) bool {
	mode := os.ModeDir
	for part := range strings.SplitSeq(name, "/") {
		dir += "/" + part
		info, err := os.Lstat(dir)
		if err != nil || !mode.IsDir() {
			return false
		}
		mode = info.Mode()
	}
	return mode.IsRegular() || mode.Type() == os.ModeSymlink
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func agreeOnEach(t *testing.T, scripts map[string]string) {
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) { agreeOnWorktree(t, prepare(t, script), "") })
	}
}

func TestEditsAgreeWithGit(t *testing.T) {
	agreeOnEach(t, map[string]string{
		"clean":               ``,
		"edited":              `put app.go`,
		"staged":              `put app.go; git add app.go`,
		"staged and undone":   `cp app.go ..; put app.go; git add app.go; cp ../app.go .`,
		"deleted":             `rm app.go`,
		"no longer tracked":   `git rm --cached app.go`,
		"untracked":           `put new/dir/c.go`,
		"empty directories":   `mkdir -p a/b`,
		"same size and time":  `touch -r app.go ../t; echo app.GO >app.go; touch -r ../t app.go`,
		"file to directory":   `rm app.go; put app.go/inner`,
		"directory to file":   `rm -r lib; put lib`,
		"file to symlink":     `ln -sf NOTES app.go`,
		"directory to link":   `mv lib ../lib; ln -s ../lib lib`,
		"file to FIFO":        `rm app.go; mkfifo app.go`,
		"untracked FIFO":      `mkfifo pipe`,
		"made executable":     `chmod u+x app.go`,
		"executable by group": `chmod g+x app.go`,
		"modes not trusted":   `chmod +x NOTES; save; git config core.fileMode false; chmod -x NOTES; chmod +x app.go`,
		"symlinks":            `ln -s lib dir; ln -s /no/where out; ln -s app.go in; save`,
		"symlinks as files":   `ln -s lib dir; save; git config core.symlinks false; rm dir; git checkout dir`,
		"odd names":           `put 'lib/größe 大.go' 'q"q' 'b\s' ./-n lib.go lib-x/y; save; put naïve`,
		"unreadable folder":   `[ "$(id -u)" != 0 ] || exit 77; mkdir -m 0 closed`,
		"stray .git":          `put sub/.git/x sub/y`,
		"tracked in nested":   `git init -q lib; put lib/new`,
	})
}

func TestIndexesAgreeWithGit(t *testing.T) {
	const conflict = `git checkout -b other HEAD~2; echo other >lib/a.go; save; git checkout main; git merge other || true;`
	agreeOnEach(t, map[string]string{
		"version 4":          `git update-index --index-version 4`,
		"no checksum":        `n=$(wc -c <.git/index); head -c $((n-20)) .git/index >../i; head -c 20 /dev/zero >>../i; mv ../i .git/index`,
		"many files":         `git config feature.manyFiles true; put x; save; GIT_OPTIONAL_LOCKS=1 git status`,
		"offset table":       `git config index.threads 2; put x; save`,
		"absent":             `rm .git/index`,
		"intent to add":      `: >empty; git add -N empty`,
		"conflict":           conflict,
		"conflict, ours":     conflict + `git checkout --ours lib/a.go`,
		"conflict, resolved": conflict + `save`,
		"skipped, unchanged": `git update-index --skip-worktree NOTES`,
		"no longer sparse":   `git reset --hard; git sparse-checkout set bin; git sparse-checkout disable`,
	})
}

const reftables = `git refs migrate --ref-format=reftable || exit 77;`

func TestLayoutsAgreeWithGit(t *testing.T) {
	agreeOnEach(t, map[string]string{
		"detached":            `git checkout --detach HEAD^`,
		"packed":              `git gc`,
		"deltas":              `seq 300000 >big; save; git branch old; seq 200000 >big; save; git gc`,
		"large loose file":    `seq 300000 >big; save`,
		"maintenance packs":   `git rev-parse HEAD:lib | git pack-objects .git/objects/pack/loose; git prune-packed`,
		"half-written pack":   `git gc; : >.git/objects/pack/pack-1.pack; : >.git/objects/pack/pack-2.idx`,
		"stale ref lock":      `: >.git/refs/heads/main.lock`,
		"HEAD as symlink":     `ln -sf refs/heads/main .git/HEAD`,
		"refs as symlink":     `git gc; put x; save; mv .git/refs ../refs; ln -s ../../refs .git/refs`,
		"working tree moved":  `mkdir ../w; mv .git ../w; git -C ../w config core.worktree "$PWD"; echo 'gitdir: ../w/.git' >.git`,
		"shallow":             `reclone --depth 1`,
		"partial":             `git config uploadpack.allowFilter true; reclone --filter=blob:none`,
		"shared twice":        `git clone -s . ../b; git clone -s ../b ../c; cd ../c`,
		"relative alternate":  `git clone -s . ../b; cd ../b; echo ../../../repo/.git/objects >.git/objects/info/alternates`,
		"linked worktree":     `git worktree add -b side ../w HEAD^; echo private >.git/info/exclude; cd ../w; put private`,
		"worktree of bare":    `git clone --bare . ../b; git -C ../b worktree add ../w; cd ../w`,
		"worktree's config":   `git config extensions.worktreeConfig true; git config --worktree core.fileMode false; chmod +x NOTES`,
		"separate Git dir":    `git init --separate-git-dir ../store`,
		"reached by symlink":  `ln -s repo ../link; cd ../link`,
		"inside a submodule":  `git init ../top; cd ../top; git -c protocol.file.allow=always submodule add "$HOME/repo" sub; cd sub`,
		"negative refspec":    `git config remote.origin.fetch '^refs/heads/draft'`,
		"replaced commit":     `git replace HEAD HEAD~2`,
		"replacement ignored": `git replace HEAD HEAD~2; git config core.useReplaceRefs false`,
		"fetched by hash":     `id=$(git rev-parse HEAD); git init ../ci; cd ../ci; git fetch --depth 1 "file://$HOME/repo" $id; git checkout $id`,
		"reftable":            reftables + `git checkout -b next; put x; save`,
		"reftable worktree":   reftables + `git worktree add -b side ../w HEAD^; cd ../w`,
	})
}

func TestIgnoreSourcesAgreeWithGit(t *testing.T) {
	const hide = `put secret; echo secret >~/hide; printf '[core]\nexcludesFile = ~/hide\n' >~/extra;`
	agreeOnEach(t, map[string]string{
		"gitignore":           `put bin/x lib/x.out lib/bin/y`,
		"tracked anyway":      `put bin/kept bin/not; git add -f bin/kept; save; put bin/kept`,
		"below ignored":       `echo '!bin/x' >>.gitignore; save; put bin/x`,
		"allow list":          `printf '*\n!*/\n!*.go\n' >.gitignore; put lib/c.go lib/c.txt`,
		"BOM and CRLF":        `printf '\357\273\277x\r\ny \r\n' >lib/.gitignore; put lib/x lib/y`,
		"linked gitignore":    `echo x >rules; ln -s ../rules lib/.gitignore; put lib/x`,
		"ignores itself":      `put cache/x; echo '*' >cache/.gitignore`,
		"ignored repository":  `git init bin`,
		"info/exclude":        `printf 'a\n!b.out\n' >.git/info/exclude; put a b.out`,
		"exclude over global": hide + `cp ~/extra ~/.gitconfig; echo '!secret' >.git/info/exclude`,
		"default global":      `mkdir -p ~/.config/git; echo a >~/.config/git/ignore; put a`,
		"default turned off":  `mkdir -p ~/.config/git; echo a >~/.config/git/ignore; put a; git config core.excludesFile ''`,
		"XDG config":          hide + `mkdir -p ~/.config/git; cp ~/extra ~/.config/git/config`,
		"relative file":       hide + `git config core.excludesFile ../hide`,
		"include":             hide + `git config --global include.path extra`,
		"include, overridden": hide + `printf '[include]\npath=extra\n[core]\nexcludesFile=none\n' >~/.gitconfig`,
		"if gitdir":           hide + `git config --global 'includeIf.gitdir:~/repo/.path' extra`,
		"if gitdir, relative": hide + `git config --global 'includeIf.gitdir:./repo/.path' extra`,
		"if gitdir, any case": hide + `git config --global 'includeIf.gitdir/i:REPO/.path' extra`,
		"if another gitdir":   hide + `git config --global 'includeIf.gitdir:REPO/.path' extra`,
		"if on branch":        hide + `git config --global 'includeIf.onbranch:m*.path' extra`,
		"if another branch":   hide + `git config --global 'includeIf.onbranch:next.path' extra`,
		"if remote":           hide + `git config --global 'includeIf.hasconfig:remote.*.url:/srv/**.path' extra; git remote add o /srv/a/b`,
		"ignore case":         `git config core.ignoreCase true; put X.OUT BIN/x APP.GO LIB/new`,
	})
}

func TestIgnoreEnvironmentAgreesWithGit(t *testing.T) {
	for _, variables := range []string{
		"GIT_CONFIG_SYSTEM=~/extra", "GIT_CONFIG_SYSTEM=~/extra GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=~/extra",
		"XDG_CONFIG_HOME=~/xdg", "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.excludesFile GIT_CONFIG_VALUE_0=~/xdg/git/ignore",
	} {
		t.Run("", func(t *testing.T) {
			dir := prepare(t, `put secret; mkdir -p ~/xdg/git; echo secret >~/xdg/git/ignore; git config -f ~/extra core.excludesFile ~/xdg/git/ignore`)
			for variable := range strings.FieldsSeq(variables) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, strings.Replace(value, "~", os.Getenv("HOME"), 1))
			}
			agreeOnWorktree(t, dir, "")
		})
	}
}

func TestBytesThatGitOverlooksAreDirty(t *testing.T) {
	for reason, script := range map[string]string{
		"app.go: differs from the commit, which assume-unchanged": `git update-index --assume-unchanged app.go; put app.go`,
		"NOTES: differs from the commit, which skip-worktree":     `git update-index --skip-worktree NOTES; put NOTES`,
		".gitignore: differs from the commit, which skip":         `git update-index --skip-worktree .gitignore; rm .gitignore; put x.out`,
		"id: differs from the commit, as after one of Git":        `echo 'id ident' >.gitattributes; echo '$Id$' >id; save; rm id; git checkout id`,
	} {
		t.Run("", func(t *testing.T) { agreeOnWorktree(t, prepare(t, script), reason) })
	}
}

func TestRefusals(t *testing.T) {
	const objectFile = `object() { git rev-parse "$1" | sed 's|..|.git/objects/&/|'; };`
	for _, c := range []struct{ want, ref, script string }{
		{"no such directory", "", `mkdir x; cd x; rmdir ../x`},
		{"not a Git checkout: clone", "", `rm -rf .git`},
		{"git worktree repair", "", `git worktree add ../w; rm -rf .git; cd ../w`},
		{"not part of the Git checkout above it", "", `put download/x; cd download`},
		{"not part of the Git checkout above it", "HEAD^", `put new/x; save; cd new`},
		{"SHA-256", "", `git init --object-format=sha256 ../new; cd ../new`},
		{"no commit yet", "", `git checkout --orphan new`},
		{"bare repository", "", `reclone --bare`},
		{"it lacks the commit", "HEAD", withSubmodule + `git update-index --cacheinfo "160000,$(git rev-parse HEAD),dep"; git commit -m lost`},
		{"LFS object", "HEAD", withLFS + `echo other bytes >"$object"`},
		{"nested repository", "", `git init inner`},
		{"--no-split-index", "", `git update-index --split-index`},
		{"sparse-checkout disable", "", `git reset --hard; git sparse-checkout set --cone bin`},
		{"sparse-checkout disable", "", `git reset --hard; git sparse-checkout set --cone --sparse-index bin`},
		{"control character", "", `put "$(printf 'a\tb')"`},
		{"control character", "HEAD", `put "$(printf 'a\tb')"; save`},
		{"use a full clone", "HEAD~2", `git config uploadpack.allowFilter true; reclone --filter=blob:none`},
		{"--unshallow", "HEAD^", `reclone --depth 1`},
		{"git rev-parse", "HEAD@{1}", ``},
		{"git rev-parse", "v1.0.0-1-gabcdef0", ``},
		{"is missing", "HEAD", objectFile + `rm -f "$(object HEAD:lib/deep)"`},
		{"does not match its name", "HEAD", objectFile + `cp -f "$(object HEAD:NOTES)" "$(object HEAD:app.go)"`},
		{"does not match its name", "HEAD", objectFile + `cp -f "$(object HEAD:lib/deep)" "$(object HEAD:lib)"`},
		{"index is damaged", "", `echo junk >.git/index`},
		{"is malformed", "", `echo '[core' >>.git/config`},
		{"includes itself", "", `git config include.path config`},
		{"limit of 4 GiB", "", `dd if=/dev/null of=huge bs=1048576 seek=5000`},
		{`"app.go" cannot be read`, "", `[ "$(id -u)" != 0 ] || exit 77; chmod 0 app.go`},
	} {
		t.Run(c.want, func(t *testing.T) {
			_, err := freeze(t.Context(), prepare(t, c.script), c.ref)
			wantError(t, err, c.want)
		})
	}
}
