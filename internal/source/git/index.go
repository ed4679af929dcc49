package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// A staged file is one path of the index.
type staged struct {
	version
	unmerged bool
	promised bool   // by `git add -N`
	hiddenBy string // the flag that keeps `git status` from looking at the file
	seen     stamp  // of the file, when Git last found it to be this version
}

// A stamp is a file's size, and its change time in nanoseconds.
type stamp struct{ size, changed int64 }

// same ignores the stamps, which any `git status` may refresh.
func (s staged) same(other staged) bool {
	s.seen = other.seen
	return s == other
}

const (
	skipWorktree    = "skip-worktree"
	assumeUnchanged = "assume-unchanged"
)

var errSparse = errors.New("a sparse checkout lacks some of its files: run `git sparse-checkout disable`, or name a revision with -ref")

func (r *Repo) readIndex() (map[string]staged, error) {
	raw, err := os.ReadFile(r.gitDir + "/index")
	if isAbsent(err) {
		return map[string]staged{}, nil
	}
	if err != nil {
		return nil, err
	}
	entries, err := r.decodeIndex(raw)
	if err != nil {
		return nil, err
	}
	files := make(map[string]staged, len(entries))
	for _, entry := range entries {
		file := staged{version: version{entry.Hash, entry.Mode}, unmerged: entry.Stage != 0, promised: entry.IntentToAdd}
		file.seen = stamp{int64(entry.Size), entry.CreatedAt.UnixNano()}
		// go-git drops the assume-unchanged flag, which is the bit after the hash.
		if _, raw, _ = bytes.Cut(raw, entry.Hash[:]); len(raw) > 0 && raw[0]&0x80 != 0 {
			file.hiddenBy = assumeUnchanged
		}
		if entry.SkipWorktree {
			if r.isSparse() {
				return nil, errSparse
			}
			file.hiddenBy = skipWorktree
		}
		files[entry.Name] = file
	}
	return files, nil
}

func (r *Repo) decodeIndex(raw []byte) ([]*index.Entry, error) {
	var decoded index.Index
	switch err := index.NewDecoder(bytes.NewReader(raw)).Decode(&decoded); {
	case err == nil:
	case errors.Is(err, index.ErrInvalidChecksum) && bytes.HasSuffix(raw, plumbing.ZeroHash[:]): // index.skipHash
	case errors.Is(err, index.ErrUnknownExtension) && r.isSparse():
		return nil, errSparse
	case errors.Is(err, index.ErrUnknownExtension):
		return nil, errors.New("a split index is not supported: run `git update-index --no-split-index`, or name a revision with -ref")
	default:
		return nil, fmt.Errorf("the index is damaged (%w): check it with `git status`, or name a revision with -ref", err)
	}
	return decoded.Entries, nil
}

func (r *Repo) isSparse() bool { return r.config.Bool("core.sparsecheckout", false) }
