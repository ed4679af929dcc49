package git

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/argonbench/argonbench/internal/source/git/gitattributes"
)

// maxConverted bounds a file that is read whole to undo its line ends. A larger
// one is frozen as it is on disk, and so counts as a change.
const maxConverted = 32 << 20

// A conversion is what Git did to a committed file when it checked it out.
type conversion int

const (
	none     conversion = iota // or the file has been edited since
	lineEnds                   // each LF became CRLF
	smudged                    // a Git LFS pointer became its content
)

// conversionOf says whether a file on disk is the committed one but for a conversion.
func (c *committed) conversionOf(ctx context.Context, s *survey, name string) (conversion, error) {
	if !c.files[name].isRegular() || s.files[name].isLink {
		return none, nil
	}
	p, inner := c.locate(name)
	pointer, err := p.lfsPointer(inner)
	if err != nil {
		return none, err
	}
	attributes, err := p.attributesOf(inner)
	switch size, text := s.files[name].size, p.textSetting(attributes); {
	case err != nil:
	case pointer != nil && pointer.size == size:
		hash := sha256.New()
		if err = s.copyFile(ctx, name, hash); hex.EncodeToString(hash.Sum(nil)) == pointer.sha256 {
			return smudged, err
		}
	case text != gitattributes.Unset && size <= maxConverted:
		var onDisk bytes.Buffer
		onDisk.Grow(int(size) + bytes.MinRead)
		if err = s.copyFile(ctx, name, &onDisk); isConverted(onDisk.Bytes(), c.files[name].id, text == "auto") {
			return lineEnds, err
		}
	}
	return none, err
}

// textSetting says whether Git converts a file's line ends: always (Set), never
// (Unset), or unless it looks binary ("auto").
func (p *part) textSetting(attributes map[string]string) string {
	switch text := cmp.Or(attributes["text"], attributes["crlf"]); {
	case text == gitattributes.Unset || text == "auto":
		return text
	case text == gitattributes.Set || text == "input",
		attributes["eol"] == "lf" || attributes["eol"] == "crlf":
		return gitattributes.Set
	case p.repo.config.Bool("core.autocrlf", false): // "input" too
		return "auto"
	}
	return gitattributes.Unset
}

// isConverted reports whether content has CRLFs, and is the blob id once they are LFs.
func isConverted(content []byte, id plumbing.Hash, unlessBinary bool) bool {
	if !bytes.Contains(content, []byte("\r\n")) {
		return false
	}
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	if unlessBinary && bytes.ContainsAny(content, "\x00\r") {
		return false
	}
	return plumbing.ComputeHash(plumbing.BlobObject, content) == id
}

// attributesOf returns a file's attributes. It goes by the committed
// .gitattributes, since a tree in which one is edited is dirty in any case.
func (p *part) attributesOf(name string) (map[string]string, error) {
	dir, _ := path.Split(name)
	rules, known := p.attributes[dir]
	if !known {
		inherited, err := p.inheritedIn(dir)
		strongest, infoErr := readSettings(p.repo.commonDir + "/info/attributes")
		if err := errors.Join(err, infoErr); err != nil {
			return nil, err
		}
		rules = inherited.With("", strongest)
		p.attributes[dir] = rules
	}
	return rules.Of(name), nil
}

// inheritedIn returns the user's rules, and those of dir and the directories above it.
func (p *part) inheritedIn(dir string) (rules gitattributes.Rules, err error) {
	if rules, known := p.inherited[dir]; known {
		return rules, nil
	}
	if dir == "" {
		p.inherited, p.attributes = map[string]gitattributes.Rules{}, map[string]gitattributes.Rules{}
		var users string
		users, err = readSettings(p.repo.userFile("core.attributesfile", "attributes"))
		rules = gitattributes.Rules{FoldCase: p.repo.config.Bool("core.ignorecase", false)}.With("", users)
	} else {
		parent, _ := path.Split(strings.TrimSuffix(dir, "/"))
		rules, err = p.inheritedIn(parent)
	}
	own, ownErr := p.settings(dir + ".gitattributes")
	p.inherited[dir] = rules.With(dir, own)
	return p.inherited[dir], errors.Join(err, ownErr)
}
