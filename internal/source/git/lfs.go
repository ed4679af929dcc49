package git

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
)

// MaxLFSPointer is the size of the largest file that can be a Git LFS pointer.
const MaxLFSPointer = 1024

var lfsPointerForm = regexp.MustCompile(
	`^version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n(?:ext-.*\n)*` +
		`oid sha256:([0-9a-f]{64})\r?\nsize ([0-9]{1,18})\s*$`)

// IsLFSPointer reports whether content is what Git LFS commits in place of a file.
func IsLFSPointer(content []byte) bool { return lfsPointerForm.Match(content) }

// An lfsPointer names the content of a file that Git LFS keeps.
type lfsPointer struct {
	sha256 string
	size   int64
}

// lfsPointer returns the pointer that a committed file is, or nil.
func (p *part) lfsPointer(name string) (*lfsPointer, error) {
	attributes, err := p.attributesOf(name)
	if err != nil || attributes["filter"] != "lfs" || !p.files[name].isRegular() {
		return nil, err
	}
	text, err := p.repo.objects.blob(p.files[name].id, MaxLFSPointer)
	if err != nil && !errors.Is(err, errTooLarge) {
		return nil, err
	}
	match := lfsPointerForm.FindStringSubmatch(text)
	if match == nil {
		return nil, nil
	}
	size, err := strconv.ParseInt(match[2], 10, 64)
	return &lfsPointer{match[1], size}, err
}

func (r *Repo) lfsStore() string {
	return pathFrom(r.commonDir, cmp.Or(r.config["lfs.storage"], "lfs")) + "/objects"
}

// open returns the content from a store. Close fails unless it was what l names.
func (l *lfsPointer) open(store string) (io.ReadCloser, error) {
	file, err := os.Open(store + "/" + l.sha256[:2] + "/" + l.sha256[2:4] + "/" + l.sha256)
	if err != nil {
		return nil, err
	}
	hash := sha256.New()
	return readCloser{io.TeeReader(file, hash), func() error {
		defer file.Close()
		if hex.EncodeToString(hash.Sum(nil)) != l.sha256 {
			return fmt.Errorf("the Git LFS object %s is damaged: run `git lfs fsck`", l.sha256)
		}
		return nil
	}}, nil
}
