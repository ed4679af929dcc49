package tool

import (
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/suite/filesync/dav"
	"github.com/argonbench/argonbench/internal/sys/secret"
)

var (
	// nameWord splits a name such as apiKey or CRYPT_PASSWORD2 into words.
	nameWord = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
	// secretWord matches those words, in lower case, if they name a secret.
	secretWord = regexp.MustCompile(`\b(pass|pw|pwd|key|auth|creds?|headers|cookies?|sig|signature|pat|pin|salt|jwt|bearer|sshpass)\b|` +
		`(passwd|password|passphrase|passcode|secret|token|apikey|accesskey|authorization|credential)s?\b`)
	// notTheSecret matches a name that is about a secret, such as --password-file.
	notTheSecret = regexp.MustCompile(`^(no|ask|use|sort|public)\b|` +
		`\b(file|path|dir|sock|command|cmd|env|stdin|id|name|type|method|mode|url|size|length|bits|expiry|timeout)$`)
)

func secretName(name string) bool {
	words := strings.ToLower(strings.Join(nameWord.FindAllString(name, -1), " "))
	return secretWord.MatchString(words) && !notTheSecret.MatchString(words)
}

var (
	// labelled matches a name and what joins it to a value: as an option, in a header,
	// an assignment or a query, and in JSON or XML.
	labelled = regexp.MustCompile(`(?:^|\s)--?([\w.-]+)\s+|([\w.-]+)["']?\s*[=:]\s*|<([\w.-]+)>`)
	// firstValue matches the value that a text starts with, after a scheme such as Bearer.
	firstValue = regexp.MustCompile(`^["']?(?i:(?:bearer|basic|token) +)?([^\s"'<&,;]*)`)
	// unlabelled matches a value that its place gives away.
	unlabelled = regexp.MustCompile(`://[^\s/:@]*:([^\s/@]+)@|\b(?i:bearer) +([^\s"']+)|\bsshpass +-p *(\S+)|` +
		`(?:^|\s)(?:-[uU] *|--(?:[\w-]+-)?(?:user|login|account)[= ]+)["']?[^\s:/]*[^\s:/\d][^\s:/]*:([^\s"'/][^\s"']*)`)
	// tokenShape matches the credentials of well-known services, and private keys.
	tokenShape = regexp.MustCompile(`\b(gh[pousr]_|github_pat_|glpat-|xox[abp]-|sk-|AKIA|eyJ)[\w-]{16,}|PRIVATE KEY-----`)
	// harmless matches a value that is a switch, a path or the next option, or only refers to a secret.
	harmless = regexp.MustCompile(`^(?i:true|false|yes|no|on|off|0|1|none|basic|digest|)$|^(\.\.?|~|\{\w+\})/|` +
		`^(?i:(bearer|basic|token) +)?(\{\w+\}|\$\w+|\$\{\{\w+\}\}|[:,])+$|^\$\(|^--`)
)

func isHarmless(value string) bool {
	_, missing := os.Stat(value)
	return harmless.MatchString(value) || strings.HasPrefix(value, "/") && missing == nil
}

// holdsSecret reports whether a command, or a value, seems to spell a secret out.
func holdsSecret(text string) bool {
	for _, match := range unlabelled.FindAllStringSubmatch(text, -1) {
		if !isHarmless(strings.Join(match[1:], "")) {
			return true
		}
	}
	for rest := text; ; {
		at := labelled.FindStringSubmatchIndex(rest)
		if at == nil {
			return tokenShape.MatchString(text)
		}
		name := string(labelled.ExpandString(nil, "$1$2$3", rest, at))
		rest = rest[at[1]:]
		nextOption := at[2] >= 0 && strings.HasPrefix(rest, "-")
		if secretName(name) && !nextOption && !isHarmless(firstValue.FindStringSubmatch(rest)[1]) {
			return true
		}
	}
}

// refuseSecrets keeps a definition with a secret in it from being copied into a
// bundle. It names the key, and never repeats the value. Check does not call it,
// because a bundle must go on verifying when these rules learn more.
func (d Definition) refuseSecrets() error {
	suspect := map[string]bool{"deviations": tokenShape.MatchString(strings.Join(slices.Concat(d.Deviations, d.Notes), " "))}
	known := slices.DeleteFunc(d.secrets(), func(value string) bool { return len(value) < leastHidden })
	note := func(key, text string) {
		spelled := slices.ContainsFunc(known, func(value string) bool { return strings.Contains(text, value) })
		suspect[key] = suspect[key] || spelled || holdsSecret(text)
	}
	noteValue := func(table, name, value string) {
		note(table+"."+name, value)
		suspect[table+"."+name] = suspect[table+"."+name] || secretName(name) && !isHarmless(value)
	}
	for key, command := range d.commands() {
		note(key, strings.Join(*command, " "))
	}
	for name, value := range d.Env {
		noteValue("env", name, value)
	}
	for name, text := range d.Files {
		note("files."+name, text)
	}
	rewriteSettings(d.Settings, func(name, value string) string {
		noteValue("settings", name, value)
		return value
	})
	suspect["pass_env"] = strings.Contains(strings.Join(d.PassEnv, ""), "=")
	for _, key := range slices.Sorted(maps.Keys(suspect)) {
		if !suspect[key] {
			continue
		}
		name, isVariable := strings.CutPrefix(key, "env.")
		if !isVariable {
			name = "NAME"
		}
		return fmt.Errorf("%s seems to hold a secret, and the definition is copied into the bundle: "+
			"export it and write pass_env = [%q], or use {password}", key, name)
	}
	return nil
}

// A passed value that is shorter than this, such as 1 or debug, occurs in any
// text. To hide it would garble the logs, and show what it is.
const (
	leastHidden       = 6
	leastHiddenSecret = 3 // if the variable is named like a secret
)

// secrets returns the values that are surely secret: the service's password, and
// those of the passed variables that are named like one.
func (d Definition) secrets() (values []string) {
	for _, name := range append([]string{dav.PasswordVariable}, d.PassEnv...) {
		if secretName(name) {
			values = append(values, os.Getenv(name))
		}
	}
	return values
}

// HideIn teaches a scrubber what the tool gets from the user's environment.
func (d Definition) HideIn(scrubber *secret.Scrubber) {
	for _, name := range d.PassEnv {
		// Logs are scrubbed a line at a time.
		for line := range strings.Lines(os.Getenv(name)) {
			if line = strings.TrimSpace(line); len(line) >= leastHidden || len(line) >= leastHiddenSecret && secretName(name) {
				scrubber.Hide(secret.New(line))
			}
		}
	}
	for _, name := range inherited {
		if proxy, err := url.Parse(os.Getenv(name)); err == nil {
			password, _ := proxy.User.Password()
			scrubber.Hide(secret.New(password))
		}
	}
}
