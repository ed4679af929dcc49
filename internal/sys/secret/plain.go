package secret

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	// plainWord matches a secret that other text may hold by chance, such as "argon" or "1234".
	plainWord = regexp.MustCompile(`^(?:[A-Z]?[a-z]{1,15}|[0-9]{1,8}|.{1,4})$`)
	// credentialCue matches what comes before a credential on its line.
	credentialCue = regexp.MustCompile(`(?i)pass(?:word|wd|phrase|\b|_)|pwd|secret|token|key\b|` +
		`authoriz|authentic|bearer|credential|login`)
	// nameEnd and nameStart match where text goes on with a longer word, a path or a dotted name.
	nameEnd   = regexp.MustCompile(`[\pL\pN_/.-]$`)
	nameStart = regexp.MustCompile(`^(?:[\pL\pN_/-]|\.[\pL\pN])`)
)

// redactPlain removes a plain word only where it stands as a credential. To remove it
// everywhere would give it away: "<redacted>bench" tells any reader the password.
func redactPlain(text, word string) string {
	if !strings.Contains(text, word) {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		cued := len(line)
		if cue := credentialCue.FindStringIndex(line); cue != nil {
			cued = cue[1]
		}
		alone, rest := strings.TrimSpace(line) == word, line
		for {
			before, after, found := strings.Cut(rest, word)
			out.WriteString(before)
			if !found {
				break
			}
			at := len(line) - len(after) - len(word)
			if alone || standsAsCredential(line[:at], after, at >= cued) {
				out.WriteString(redacted)
			} else {
				out.WriteString(word)
			}
			rest = after
		}
	}
	return out.String()
}

// standsAsCredential judges a word by the text on each side of it.
func standsAsCredential(before, after string, cued bool) bool {
	before = before[max(0, len(before)-utf8.UTFMax):]
	switch {
	case strings.HasSuffix(before, ":") && strings.HasPrefix(after, "@"):
		return true // user:word@host
	case nameEnd.MatchString(before) || nameStart.MatchString(after):
		return false
	}
	return cued || strings.HasSuffix(before, "=")
}
