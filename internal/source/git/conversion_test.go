package git

import (
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/archive"
)

func TestGitsOwnLineEndsAreNoChange(t *testing.T) {
	const again = "; rm NOTES lib/a.go; git checkout ."
	const crlf = `; printf 'NOTES\r\n' >NOTES`
	for name, script := range map[string]string{
		"autocrlf":          `git config core.autocrlf true` + again,
		"eol":               `echo 'NOTES eol=crlf' >.gitattributes; save` + again,
		"below the root":    `echo '*.go text eol=crlf' >lib/.gitattributes; save` + again,
		"core.eol":          `echo '* text=auto' >.gitattributes; save; git config core.eol crlf` + again,
		"info/attributes":   `echo '* eol=crlf' >.git/info/attributes` + again,
		"the user's":        `mkdir -p ~/.config/git; echo '* eol=crlf' >~/.config/git/attributes` + again,
		"committed as CRLF": `echo '* text=auto' >.git/info/attributes; git config core.safecrlf false` + crlf + `; mv .git/info/attributes ..; save; mv ../attributes .git/info`,
		"not text":          `git config core.autocrlf true; echo 'NOTES -text' >.gitattributes; save` + crlf,
		"no conversion":     `:` + crlf,
		"edited as well":    `git config core.autocrlf true; printf 'NOTES!\r\n' >NOTES`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := prepare(t, script+"; git tag v1.0.0")
			got := must(freeze(t.Context(), dir, ""))
			dirty := must(shell(dir, "git diff HEAD")) != ""
			asCommitted := got.Address == must(freeze(t.Context(), dir, "HEAD")).Address
			if got.Dirty != dirty || asCommitted == dirty || (got.ReleaseTag == "") != dirty {
				t.Errorf("Git has dirty %t; got %q, tag %q, as committed %t",
					dirty, got.DirtyReasons, got.ReleaseTag, asCommitted)
			}
		})
	}
}

// withLFS lays a file out as Git LFS does: a pointer in the commit, and the content in $object.
const withLFS = `echo '*.bin filter=lfs -text' >.gitattributes
oid=` + tableSHA256 + `
printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 12\n' $oid >table.bin; save
object=.git/lfs/objects/$(echo $oid | sed -E 's|(..)(..).*|\1/\2/&|')
mkdir -p "$(dirname $object)"; echo hello world >$object
`

const tableSHA256 = "a948904f2f0f479b8f8197694b30184b0d2ed1c1cd2a1ec0fb85d299a192a447"

func TestAnLFSFileIsFrozenAsItsContent(t *testing.T) {
	for name, c := range map[string]struct {
		script, ref       string
		hasContent, dirty bool
	}{
		"checked out":       {`cp $object table.bin`, "", true, false},
		"from the store":    {``, "HEAD", true, false},
		"not in the store":  {`rm $object`, "HEAD", false, false},
		"not checked out":   {``, "", false, false},
		"edited, same size": {`echo HELLO WORLD >table.bin`, "", false, true},
	} {
		t.Run(name, func(t *testing.T) {
			got := must(freeze(t.Context(), prepare(t, withLFS+c.script), c.ref))
			hasContent := slices.ContainsFunc(got.Manifest, func(f archive.File) bool { return f.SHA256 == tableSHA256 })
			if hasContent != c.hasContent || got.Dirty != c.dirty {
				t.Errorf("got content %t, dirty for %q", hasContent, got.DirtyReasons)
			}
		})
	}
}

func TestIsLFSPointer(t *testing.T) {
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + tableSHA256 + "\nsize 12\n"
	for text, want := range map[string]bool{
		pointer: true, strings.ReplaceAll(pointer, "\n", "\r\n"): true,
		"A pointer looks like this:\n" + pointer: false, pointer + "and more": false, "": false,
	} {
		if IsLFSPointer([]byte(text)) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
