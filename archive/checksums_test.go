package archive

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/argonbench/argonbench/internal/sys/proc"
)

func put(path, content string) error {
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	return os.WriteFile(path, []byte(content), 0o644)
}

// enterBundle makes a directory with checksums the current one.
func enterBundle(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"raw.json", "logs/run.log", "logs/SHA256SUMS", "odd \\ name\n.txt"} {
		check(t, put(name, name))
	}
	check(t, WriteChecksums(t.Context(), "."))
}

func editSums(edit func(string) string) error {
	return put(sumsName, edit(string(must(os.ReadFile(sumsName)))))
}

func addLine(line string) func() error {
	return func() error { return editSums(func(text string) string { return text + line + "\n" }) }
}

func TestSha256sumReadsTheList(t *testing.T) {
	if _, err := exec.LookPath("sha256sum"); err != nil {
		t.Skip(err)
	}
	enterBundle(t)
	var out strings.Builder
	cmd := exec.Command("sha256sum", "-c", sumsName)
	cmd.Stdout = &out
	if _, err := proc.Run(t.Context(), cmd); err != nil || strings.Count(out.String(), ": OK") != 4 {
		t.Errorf("%v: %s", err, &out)
	}
}

func TestSkippedNamesAreTopLevelOnly(t *testing.T) {
	enterBundle(t)
	check(t, WriteChecksums(t.Context(), ".", "logs", "raw.json"))
	if text := string(must(os.ReadFile(sumsName))); strings.Count(text, "\n") != 1 {
		t.Errorf("got %s", text)
	}
	check(t, WriteChecksums(t.Context(), ".", "run.log"))
	if problems := must(CheckChecksums(t.Context(), ".")); problems != nil {
		t.Error(problems)
	}
}

func TestEachProblemIsNamed(t *testing.T) {
	digest := strings.Repeat("0", 64)
	for want, spoil := range map[string]func() error{
		"raw.json: changed":           func() error { return put("raw.json", "other") },
		"logs/run.log: missing":       func() error { return os.Remove("logs/run.log") },
		"logs/.new: extra":            func() error { return put("logs/.new", "") },
		`"a\nb": extra`:               func() error { return put("a\nb", "") },
		"pipe: not a regular":         func() error { return syscall.Mkfifo("pipe", 0o644) },
		"link: not a regular":         func() error { return os.Symlink("logs", "link") },
		"raw.json: past the limit":    func() error { return os.Truncate("raw.json", maxListedBytes+1) },
		"line 5 is malformed":         addLine("nonsense"),
		"lists raw.json a second":     addLine(digest + "  ./raw.json"),
		"names ../raw.json, which is": addLine(digest + "  ../raw.json"),
		"names /raw.json, which is":   addLine(digest + "  /raw.json"),
	} {
		enterBundle(t)
		check(t, spoil())
		if problems := must(CheckChecksums(t.Context(), ".")); len(problems) != 1 || !strings.Contains(problems[0], want) {
			t.Errorf("got %q, want one with %q", problems, want)
		}
	}
}

func TestListIsReadAsOtherToolsSaveIt(t *testing.T) {
	for name, edit := range map[string]func(string) string{
		"BOM":              func(s string) string { return "\ufeff" + s },
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"CR":               strings.NewReplacer("\n", "\r").Replace,
		"trailing spaces":  strings.NewReplacer("\n", " \t\n").Replace,
		"blank lines":      strings.NewReplacer("\n", "\n \n\n").Replace,
		"binary mode":      strings.NewReplacer("  ", " *").Replace,
		"dot slash":        strings.NewReplacer("  ", "  ./").Replace,
		"no final newline": strings.TrimSpace,
		"upper case": func(s string) string {
			return regexp.MustCompile(`[0-9a-f]{64}`).ReplaceAllStringFunc(s, strings.ToUpper)
		},
	} {
		enterBundle(t)
		check(t, editSums(edit))
		if problems := must(CheckChecksums(t.Context(), ".")); problems != nil {
			t.Errorf("%s: %q", name, problems)
		}
	}
}

func TestUnusableListIsAnError(t *testing.T) {
	for want, spoil := range map[string]func() error{
		"no such file":          func() error { return os.Remove(sumsName) },
		"limit of 32 MiB":       func() error { return os.Truncate(sumsName, 1<<34) },
		"other lines are wrong": addLine(strings.Repeat("x\n", 100_000)),
		"not a regular file":    func() error { return syscall.Mkfifo(must(sumsName, os.Remove(sumsName)), 0o644) },
	} {
		enterBundle(t)
		check(t, spoil())
		_, err := CheckChecksums(t.Context(), ".")
		wantError(t, err, want)
	}
}
