package subject

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/argonbench/argonbench/internal/sys/install"
)

const maxChecksumsBytes = 1 << 20

// ListedChecksum returns the SHA-256 that the file at path lists for a binary of that name.
func ListedChecksum(path, name string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	listing, err := io.ReadAll(io.LimitReader(file, maxChecksumsBytes+1))
	if err != nil {
		return "", err
	}
	if len(listing) > maxChecksumsBytes {
		return "", fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	}
	sum, err := install.Checksum(strings.ReplaceAll(string(listing), "\r", "\n"), name)
	if err != nil {
		return "", fmt.Errorf("%s: %w: it must be UTF-8 text as sha256sum writes it, "+
			"and the binary must keep its listed name; or give -sha256", path, err)
	}
	return sum, nil
}
