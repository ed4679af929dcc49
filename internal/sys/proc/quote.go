package proc

import (
	"regexp"
	"strings"
)

var bareWord = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)

// QuotePath writes a path so that a user can paste it into a shell, as one argument.
// It is for messages: no command of ours goes through a shell.
func QuotePath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if bareWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
