// Package atomicfile writes files that are whole or absent after any crash.
package atomicfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// TempPrefix starts the name of a file that is still being written.
const TempPrefix = ".partial-"

// A File is written under a temporary name until Commit.
type File struct{ *os.File }

// Create starts a file in dir, which it makes if need be.
func Create(dir string) (File, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return File{}, err
	}
	f, err := os.CreateTemp(dir, TempPrefix)
	return File{f}, err
}

// Commit makes the file durable under name, in the directory that it was
// created in.
func (f File) Commit(name string) error {
	defer f.Discard()
	if err := errors.Join(f.Chmod(0o644), f.Sync(), f.Close()); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(f.Name()))
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := os.Rename(f.Name(), filepath.Join(dir.Name(), name)); err != nil {
		return err
	}
	return dir.Sync()
}

// Discard removes the file, unless it was committed.
func (f File) Discard() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// Write replaces the file at path with data.
func Write(path string, data []byte) error { return WriteFrom(path, bytes.NewReader(data)) }

// Copy replaces the file at path with a copy of the one at source.
func Copy(path, source string) error {
	content, err := os.Open(source)
	if err != nil {
		return err
	}
	defer content.Close()
	return WriteFrom(path, content)
}

// WriteFrom replaces the file at path with all that content yields.
func WriteFrom(path string, content io.Reader) error {
	f, err := Create(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer f.Discard()
	if _, err := io.Copy(f, content); err != nil {
		return err
	}
	return f.Commit(filepath.Base(path))
}

// WriteJSON replaces the file at path with value as indented JSON.
func WriteJSON(path string, value any) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return Write(path, text.Bytes())
}
