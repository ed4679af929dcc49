package vault

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
)

// Validate compares every name and every byte in dir with the tree, dot
// entries aside. It returns the problems in the order of their paths.
func (t Tree) Validate(ctx context.Context, dir string) ([]Problem, error) {
	found, err := list(dir)
	if err != nil {
		return nil, err
	}
	problems := slices.Concat(t.missing(found), t.extra(found))
	var mu sync.Mutex
	present := slices.DeleteFunc(t.largestFirst(), func(name string) bool { return !found.hasFile(name) })
	err = inParallel(ctx, present, func(name string, b *buffers) error {
		problem, err := t.Files[name].compare(filepath.Join(dir, name), b)
		if problem != nil {
			mu.Lock()
			defer mu.Unlock()
			problem.Path = name
			problems = append(problems, *problem)
		}
		return err
	})
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Reason, b.Reason))
	})
	return problems, err
}

// CountFiles counts the files in dir, dot entries aside.
func CountFiles(dir string) (n int, err error) {
	found, err := list(dir)
	for name := range found {
		if found.hasFile(name) {
			n++
		}
	}
	return n, err
}

// A listing holds the type of each entry of a vault. Links are not followed.
type listing map[string]fs.FileMode

func list(dir string) (listing, error) {
	found := listing{}
	return found, found.read(dir, "")
}

func (l listing) read(dir, folder string) error {
	entries, err := os.ReadDir(filepath.Join(dir, folder))
	for _, entry := range entries {
		if hidden(entry.Name()) {
			continue
		}
		name := path.Join(folder, entry.Name())
		l[name] = entry.Type()
		if entry.IsDir() {
			err = cmp.Or(err, l.read(dir, name))
		}
	}
	return err
}

func (l listing) hasFile(name string) bool {
	kind, ok := l[name]
	return ok && kind.IsRegular()
}

// impostor describes what has a name but is neither file nor folder.
func (l listing) impostor(name string) string {
	switch kind := l[name]; {
	case kind.IsRegular() || kind.IsDir():
		return ""
	case kind&fs.ModeSymlink != 0:
		return "a symlink is in its place"
	default:
		return "a special file is in its place"
	}
}

func (t Tree) missing(found listing) (problems []Problem) {
	for name := range t.Files {
		if !found.hasFile(name) {
			problems = append(problems, Problem{Path: name, Reason: MissingFile, Detail: found.impostor(name)})
		}
	}
	for name := range t.Folders {
		if !found[name].IsDir() {
			problems = append(problems, Problem{Path: name, Reason: MissingFolder, Detail: found.impostor(name)})
		}
	}
	return problems
}

func (t Tree) extra(found listing) (problems []Problem) {
	for name, kind := range found {
		_, isFile := t.Files[name]
		switch {
		case kind.IsDir() && !t.Folders[name]:
			problems = append(problems, Problem{Path: name, Reason: ExtraFolder})
		case kind.IsDir() || isFile:
		case kind.IsRegular() || !t.Folders[name]: // a link in a folder's place is counted as the missing folder
			problems = append(problems, Problem{Path: name, Reason: ExtraFile})
		}
	}
	return problems
}

// compare returns how the file at name differs from f, or nil.
func (f File) compare(name string, b *buffers) (*Problem, error) {
	in, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() != f.Size() {
		detail := fmt.Sprintf("%d bytes, expected %d", info.Size(), f.Size())
		return &Problem{Reason: WrongSize, Detail: detail, StrictOnly: !f.edited}, nil
	}
	at, err := f.firstDifference(in, b)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	if at < 0 {
		return nil, nil
	}
	return &Problem{Reason: WrongContent, Detail: fmt.Sprintf("first at byte %d", at), StrictOnly: true}, nil
}

// firstDifference returns the offset at which in departs from f, or -1.
func (f File) firstDifference(in io.Reader, b *buffers) (int64, error) {
	expected := f.Open()
	for offset := int64(0); offset < f.Size(); offset += chunk {
		n := min(chunk, f.Size()-offset)
		want, got := b.want[:n], b.got[:n]
		if _, err := io.ReadFull(expected, want); err != nil {
			return 0, err
		}
		if _, err := io.ReadFull(in, got); err != nil {
			return 0, err
		}
		if !bytes.Equal(want, got) {
			at := 0
			for want[at] == got[at] {
				at++
			}
			return offset + int64(at), nil
		}
	}
	return -1, nil
}
