package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"golang.org/x/sys/unix"
)

// A survey is the state of a working tree at one time, short of file contents.
type survey struct {
	root  string
	began time.Time
	head  string // the branch and its commit
	index map[string]staged
	files map[string]diskFile // those to freeze
	// submodules has the commit that each one is at. Their files are among the others.
	submodules tree
	leftOut    map[string]Omission
	// contents has Git's name for the bytes of each file that has been read since.
	contents map[string]plumbing.Hash

	trustExecutable, trustSymlinks bool
	isDir                          map[string]bool
}

// A diskFile differs from an earlier one of its path if the file was touched.
type diskFile struct {
	stamp    // no program can set the change time back
	modified int64
	inode    uint64
	mode     filemode.FileMode // as Git would record it
	isLink   bool
}

// survey lists the tracked files, and the untracked ones that are not ignored.
func (r *Repo) survey(ctx context.Context, skipDirs []string) (*survey, error) {
	began := time.Now()
	index, err := r.readIndex()
	if err != nil {
		return nil, err
	}
	s := &survey{
		root: r.root + "/", began: began, head: fmt.Sprint(r.refs.follow("HEAD")), index: index,
		files:           make(map[string]diskFile, len(index)),
		submodules:      tree{},
		leftOut:         map[string]Omission{},
		contents:        map[string]plumbing.Hash{},
		trustExecutable: r.config.Bool("core.filemode", true),
		trustSymlinks:   r.config.Bool("core.symlinks", true),
		isDir:           map[string]bool{".": true},
	}
	var submodules []string
	for name, file := range index {
		if !s.hasDir(path.Dir(name)) {
			continue
		}
		if file.isSubmodule() && s.hasDir(name) {
			submodules = append(submodules, name)
		} else if err := s.add(name); err != nil {
			return nil, err
		}
	}
	if err := r.findUntracked(ctx, s, skipDirs); err != nil {
		return nil, err
	}
	for _, name := range submodules {
		if err := r.surveySubmodule(ctx, s, name, skipDirs); err != nil {
			return nil, fmt.Errorf("the submodule %q: %w", name, err)
		}
	}
	return s, nil
}

// hasDir reports whether dir can be reached through no symlink or file. To Git,
// a tracked file is deleted if it cannot.
func (s *survey) hasDir(dir string) bool {
	is, known := s.isDir[dir]
	if !known && dir != "/" && path.Base(dir) != ".." {
		var stat unix.Stat_t
		is = s.hasDir(path.Dir(dir)) && (unix.Lstat(s.root+dir, &stat) != nil || stat.Mode&unix.S_IFMT == unix.S_IFDIR)
		s.isDir[dir] = is
	}
	return is
}

// add records the file or symlink at name, if there is one.
func (s *survey) add(name string) error {
	var stat unix.Stat_t
	if err := unix.Lstat(s.root+name, &stat); isAbsent(err) {
		return nil
	} else if err != nil {
		return unreadable(name, err)
	}
	file := diskFile{stamp: stamp{stat.Size, stat.Ctim.Nano()}, modified: stat.Mtim.Nano(), inode: stat.Ino, mode: filemode.Regular}
	switch kind, recorded := stat.Mode&unix.S_IFMT, s.index[name].mode; {
	case kind == unix.S_IFLNK:
		file.mode, file.isLink = filemode.Symlink, true
	case kind != unix.S_IFREG:
		return nil
	case !s.trustSymlinks && recorded == filemode.Symlink, !s.trustExecutable && recorded == filemode.Executable:
		file.mode = recorded
	case s.trustExecutable && stat.Mode&unix.S_IXUSR != 0:
		file.mode = filemode.Executable
	}
	if s.files[name] = file; len(s.files) > maxEntries {
		return errTooMany
	}
	return nil
}

func unreadable(name string, err error) error {
	if inPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = inPath.Err
	}
	return fmt.Errorf("%q cannot be read (%w): make it readable, or name a revision with -ref", name, err)
}
