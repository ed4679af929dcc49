// Package archive stores source trees as content-addressed, compressed tars,
// and keeps a directory's SHA256SUMS.
//
// The tar is canonical: sorted, with no times, owners or directories, and with
// only the executable bit of each mode. Its SHA-256 is its address, so that the
// same source has the same address whatever zstd makes of it.
package archive

import "path/filepath"

const extension = ".tar.zst"

// An Entry describes a file to be archived. Its path is relative and
// slash-separated. A symlink's content is its target.
type Entry struct {
	Path       string
	Size       int64
	Executable bool
	Symlink    bool
}

// A File is one line of a manifest. A path that is not UTF-8, which JSON cannot
// hold, is written with Go's escapes.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
}

// Contents identifies an archive and what it holds.
type Contents struct {
	// Address is the SHA-256 of the uncompressed tar.
	Address string
	// SourceSHA256 is one SHA-256 over every file in order: its path, a NUL,
	// its length as 8 big-endian bytes, and its content.
	SourceSHA256 string
	// Manifest lists the files, sorted by path.
	Manifest []File
}

// A Store is a directory of archives. The zero Store computes the hashes of
// what is written to it, and keeps nothing.
type Store struct{ Dir string }

// Path returns the name of the file that holds an archive.
func (s Store) Path(address string) string {
	return filepath.Join(s.Dir, address+extension)
}
