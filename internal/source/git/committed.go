package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"

	"github.com/argonbench/argonbench/archive"
	"github.com/argonbench/argonbench/internal/source/git/gitattributes"
	"github.com/argonbench/argonbench/internal/sys/ctxio"
)

// A committed holds the files of one commit, with those of its submodules.
type committed struct {
	files tree             // by their path from the outermost root; submodules are listed too
	parts map[string]*part // by their root, which is "" or ends with a slash
	// absent lists the submodules whose files are not among them.
	absent []string
}

// A part is what one repository gives to a commit: its own files, or a submodule's.
type part struct {
	repo  *Repo
	files tree // by their path in repo

	// The attributes of each directory, without and with info/attributes.
	inherited, attributes map[string]gitattributes.Rules
}

// A submoduleFinder returns the repository that holds a submodule of p, or nil.
type submoduleFinder func(p *part, name string) (*Repo, error)

// readCommitted lists a commit's files, and goes on into each submodule that find finds.
func (r *Repo) readCommitted(ctx context.Context, files tree, find submoduleFinder) (*committed, error) {
	c := &committed{files: make(tree, len(files)), parts: map[string]*part{}}
	err := c.addPart(ctx, "", &part{repo: r, files: files}, find)
	slices.Sort(c.absent)
	return c, err
}

func (c *committed) addPart(ctx context.Context, root string, p *part, find submoduleFinder) error {
	if len(c.files)+len(p.files) > maxEntries || len(root) > maxPath {
		return errTooMany
	}
	c.parts[root] = p
	for name, file := range p.files {
		if c.files[root+name] = file; !file.isSubmodule() {
			continue
		}
		inner, err := p.submodule(ctx, name, find)
		switch {
		case err != nil:
			return fmt.Errorf("the submodule %q: %w", root+name, err)
		case inner == nil:
			c.absent = append(c.absent, root+name)
		default:
			if err := c.addPart(ctx, root+name+"/", inner, find); err != nil {
				return err
			}
		}
	}
	return nil
}

// locate returns the part that holds a file, and the file's path there.
func (c *committed) locate(name string) (*part, string) {
	root, _ := path.Split(name)
	for c.parts[root] == nil {
		root, _ = path.Split(root[:len(root)-1])
	}
	return c.parts[root], name[len(root):]
}

// text returns a file's committed content, or errTooLarge.
func (c *committed) text(name string, limit int64) (string, error) {
	p, _ := c.locate(name)
	return p.repo.objects.blob(c.files[name].id, limit)
}

// copyTo archives the files that keep accepts.
func (c *committed) copyTo(ctx context.Context, w *archive.Writer, keep func(string) bool) error {
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		if file := c.files[name]; keep(name) && !file.isSubmodule() {
			if err := c.add(ctx, w, name, file); err != nil {
				return err
			}
		}
	}
	return nil
}

// add archives a file as it is committed, with the given version's mode.
func (c *committed) add(ctx context.Context, w *archive.Writer, name string, as version) error {
	p, inner := c.locate(name)
	content, size, err := p.open(inner)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := w.Add(entryFor(name, as.mode, size), ctxio.Reader(ctx, content)); err != nil {
		_ = content.Close() // the first error is the cause
		return err
	}
	return content.Close()
}

// open returns a file's content, which Close checks. That of a Git LFS file is
// its pointer only if the local store lacks what the pointer names.
func (p *part) open(name string) (io.ReadCloser, int64, error) {
	pointer, err := p.lfsPointer(name)
	if err != nil {
		return nil, 0, err
	}
	if pointer != nil {
		if content, err := pointer.open(p.repo.lfsStore()); !isAbsent(err) {
			return content, pointer.size, err
		}
	}
	blob, err := p.repo.objects.get(p.files[name].id)
	if err != nil {
		return nil, 0, err
	}
	content, err := blob.Reader()
	return content, blob.Size(), err
}

// settings returns the text of a committed file of Git's own, such as .gitmodules.
func (p *part) settings(name string) (string, error) {
	file := p.files[name]
	if !file.isRegular() {
		return "", nil // Git follows no symlink here
	}
	text, err := p.repo.objects.blob(file.id, maxSettingsFile)
	if errors.Is(err, errTooLarge) {
		return "", nil // as Git does
	}
	return text, err
}
