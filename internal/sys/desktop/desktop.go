// Package desktop knows the files that a file manager leaves in a folder that it has shown.
package desktop

import (
	"slices"
	"strings"
)

var litter = []string{
	".ds_store", ".localized", "__macosx", // macOS
	"thumbs.db", "desktop.ini", // Windows
	".directory", // KDE
}

// IsLitter reports whether a slash-separated path is such a file, or lies in such a folder.
func IsLitter(path string) bool {
	for name := range strings.SplitSeq(strings.ToLower(path), "/") {
		// macOS and WSL keep a file's attributes beside it, on a disk that cannot hold them.
		attributes := strings.HasPrefix(name, "._") || strings.HasSuffix(name, ":zone.identifier")
		if attributes || slices.Contains(litter, name) {
			return true
		}
	}
	return false
}
