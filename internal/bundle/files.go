package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/argonbench/argonbench/internal/sys/atomicfile"
)

// encoding/json holds a whole text in memory. Its second version streams, and these
// options make it read and write the same text as the first.
var (
	encoding = jsonv2.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent(" "))
	decoding = jsonv2.JoinOptions(
		jsonv1.DefaultOptionsV1(),
		jsonv1.ReportErrorsWithLegacySemantics(false), // or it would read the whole text first
		// With a key given twice, or in other letters, two readers could find two values.
		jsontext.AllowDuplicateNames(false), jsonv2.MatchCaseInsensitiveNames(false),
	)
)

// MaxFileBytes bounds a file that is read whole. JSON is streamed, and has no such bound.
const MaxFileBytes = 256 << 20

// Open opens one of a bundle's files, which a stranger may have made. It refuses
// a symlink, and a pipe, which would block.
func Open(dir, name string) (*os.File, error) {
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	switch {
	case os.IsNotExist(err):
		return nil, fmt.Errorf("%s: %w", name, os.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", name)
	}
	return os.Open(path)
}

// ReadFile reads one of a bundle's files whole, if it is within MaxFileBytes.
func ReadFile(dir, name string) ([]byte, error) { return ReadAtMost(dir, name, MaxFileBytes) }

// ReadAtMost reads one of a bundle's files whole, if it has no more bytes than limit.
func ReadAtMost(dir, name string, limit int64) ([]byte, error) {
	file, err := Open(dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, limit>>20)
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

// ReadJSON decodes one of a bundle's files, of any size.
func ReadJSON(dir, name string, value any) error {
	file, err := Open(dir, name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := DecodeJSON(file, value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// DecodeJSON decodes all of text into value, and keeps little of the text in memory.
func DecodeJSON(text io.Reader, value any) error {
	if err := jsonv2.UnmarshalRead(text, value, decoding); err != nil {
		return fmt.Errorf("malformed: %w", err)
	}
	return nil
}

// EncodeJSON writes value as a bundle's files hold it, a piece at a time.
func EncodeJSON(out io.Writer, value any) error {
	if err := jsonv2.MarshalWrite(out, value, encoding); err != nil {
		return err
	}
	_, err := io.WriteString(out, "\n")
	return err
}

// WriteJSON replaces one of a bundle's files with value, whole or not at all.
func WriteJSON(dir, name string, value any) error {
	path := filepath.Join(dir, name)
	file, err := atomicfile.Create(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer file.Discard()
	if err := EncodeJSON(file, value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return file.Commit(filepath.Base(path))
}

// CopyFile copies one file of the verified bundle in source into dir. A file
// that such a bundle lacks was empty, and was dropped on the way.
func CopyFile(dir, source, name string) error {
	file, err := Open(source, name)
	if errors.Is(err, os.ErrNotExist) {
		return atomicfile.Write(filepath.Join(dir, name), nil)
	} else if err != nil {
		return err
	}
	defer file.Close()
	return atomicfile.WriteFrom(filepath.Join(dir, name), file)
}

// AsStored returns the header as a reader of raw.json will find it. It differs if a
// text is not UTF-8, as a branch's name need not be.
func (h *Header) AsStored() (stored Header, err error) {
	text, err := json.Marshal(h)
	if err == nil {
		err = json.Unmarshal(text, &stored)
	}
	return stored, err
}
