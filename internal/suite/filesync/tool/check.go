package tool

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// placeholder matches {name}, and {{name}}, which stands for the text {name}.
var placeholder = regexp.MustCompile(`\{\{\w+\}\}|\{\w+\}`)

// The placeholders, by where they may stand. Secrets may not be arguments,
// which every user of a machine can read.
var (
	inHub  = []string{"state", "hub", "port"}
	inSync = slices.Concat([]string{"vault", "side", "remote"}, inHub)
	inEnv  = slices.Concat(inSync, []string{"user", "password", "headers"})
)

var plainName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._+()-]{0,59}$`)

// Check says what is wrong with a definition, by its key.
func (d Definition) Check() error {
	switch {
	case !plainName.MatchString(d.Name):
		return fmt.Errorf("name: %q must be at most 60 letters, digits, spaces and ._+()-", d.Name)
	case d.Plugin != "":
		return d.checkPlugin()
	case d.Command+d.Script != "" || d.Settings != nil:
		return errors.New("plugin is missing: command, script and settings are those of the plugin in that folder")
	case len(d.Sync) == 0:
		return errors.New(`sync is missing: give the command that syncs one vault, such as ["mytool", "{vault}", "{remote}"]`)
	case len(d.Version) == 0:
		return errors.New(`version is missing: give the command that prints the version, such as ["mytool", "--version"]`)
	}
	return cmp.Or(
		checkCommand("version", d.Version, nil), checkCommand("first_sync", d.FirstSync, inSync),
		checkCommand("sync", d.Sync, inSync), checkCommand("hub", d.Hub, inHub),
		d.checkEnv(), d.checkWiring(),
	)
}

func checkCommand(key string, command, allowed []string) error {
	if len(command) == 1 && placeholder.MatchString(command[0]) || len(command) > 0 && command[0] == "" {
		return fmt.Errorf(`%s: give the program and each argument as its own item, such as ["mytool", "--flag", "{vault}"]`, key)
	}
	return checkText(key, strings.Join(command, " "), allowed)
}

func checkText(key, text string, allowed []string) error {
	for _, name := range placeholdersIn(text) {
		switch {
		case slices.Contains(allowed, name):
		case !slices.Contains(inEnv, name):
			return fmt.Errorf("%s: unknown placeholder {%s}: there are {%s}; for the text itself write {{%[2]s}}", key, name, strings.Join(inEnv, "}, {"))
		case slices.Contains(inSync, name):
			return fmt.Errorf("%s: {%s} has no meaning in this command", key, name)
		default:
			return fmt.Errorf("%s: {%s} is a secret, and others can read a command line: use it under [env]", key, name)
		}
	}
	return nil
}

func (d Definition) checkEnv() error {
	for _, name := range slices.Sorted(maps.Keys(d.Env)) {
		if err := checkValue("env", name, d.Env[name]); err != nil {
			return err
		}
	}
	return nil
}

// checkValue checks an entry of the table env or settings.
func checkValue(table, name, value string) error {
	return checkText(table+"."+name, value, inEnv)
}

func (d Definition) checkWiring() error {
	switch {
	case len(d.Hub) > 0 && (!d.uses("port") || d.uses("remote")):
		return errors.New("hub: a tool with a hub reaches it by {port}, and has no {remote}")
	case len(d.Hub) == 0 && d.uses("port"):
		return errors.New("hub is missing: {port} is the port of the server that it starts")
	}
	return nil
}

// uses reports whether a sync can see a placeholder.
func (d Definition) uses(name string) bool {
	words := slices.Concat(d.FirstSync, d.Sync, slices.Collect(maps.Values(d.Env)))
	return slices.Contains(placeholdersIn(strings.Join(words, " ")), name)
}

func placeholdersIn(text string) (names []string) {
	for _, match := range placeholder.FindAllString(text, -1) {
		if !strings.HasPrefix(match, "{{") {
			names = append(names, strings.Trim(match, "{}"))
		}
	}
	return names
}

// expand fills placeholders in one pass, so braces in a value stay as they are.
func expand(text string, values map[string]string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		inner := match[1 : len(match)-1]
		if strings.HasPrefix(inner, "{") {
			return inner
		}
		return values[inner]
	})
}
