package filesync

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync/dav"
	"github.com/argonbench/argonbench/internal/suite/filesync/tool"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
	"github.com/argonbench/argonbench/internal/sys/prompt"
)

// local holds the options that belong to one host, and so stay out of Config.
type local struct {
	geekbench   int
	url         *url.URL
	credentials dav.Credentials
	listen      string
	vaults      map[vault.Side]string
	own         string // the folder of the user's own vault
	force       bool
	startupMS   []float64
	tools       []tool.Definition // with this host's paths in them
}

func readLocal(c Config, plan suite.Plan) (l local, err error) {
	flags := plan.Local
	l.force = plan.Flags["force"] == "true"
	if text := flags["geekbench"]; text != "" {
		if l.geekbench, err = strconv.Atoi(text); err != nil || l.geekbench <= 0 {
			return l, fmt.Errorf("-geekbench takes the single-core score as a whole number, such as 2450, not %q", text)
		}
	}
	if err := cmp.Or(l.readRemote(c, flags), l.readOwn(c, flags)); err != nil {
		return l, err
	}
	if c.Plugin != "" {
		return l, l.readPlugin(flags)
	}
	for _, name := range []string{"original", "replica", "startup", "listen"} {
		if flags[name] != "" {
			return l, fmt.Errorf("-%s is for an Obsidian plugin: choose one with -tool %s", name, strings.Join(Plugins(), ", "))
		}
	}
	return l, nil
}

// restoreTools gives the definitions back the paths of this host.
func restoreTools(portables []tool.Definition, plan suite.Plan, flag string) (tools []tool.Definition, err error) {
	files := split(plan.Local[flag])
	if plan.Original != nil && len(files) > 0 && !slices.ContainsFunc(portables, tool.Definition.LacksPaths) {
		return nil, fmt.Errorf("a reproduction runs the bundle's own tools, and these need no -%s; to measure others, use sync", flag)
	}
	for _, portable := range portables {
		d, err := portable.Restore(files)
		if err != nil {
			return nil, fmt.Errorf("%w, with -%s FILE", err, flag)
		}
		tools = append(tools, d)
	}
	return tools, nil
}

func (l *local) readRemote(c Config, flags map[string]string) (err error) {
	switch l.listen = flags["listen"]; {
	case c.Remote == AtURL && flags["remote"] == "":
		return errors.New("this benchmark runs against a real service, and no bundle keeps its address: pass -remote URL")
	case c.Remote != AtURL && flags["remote"]+flags["header-env"] != "":
		return errors.New("-remote and -header-env are for a run against a real service, and this is not one")
	case c.Remote == BuiltIn && c.Plugin != "":
		return checkListen(l.listen)
	case l.listen != "" && c.Plugin != "":
		return errors.New("-listen is the built-in service's address, and this run uses another service")
	case c.Remote != AtURL:
		return nil
	}
	if l.url, err = parseRemote(flags["remote"]); err != nil {
		return err
	}
	l.credentials, err = dav.CredentialsFromEnv(flags["header-env"])
	return err
}

func parseRemote(address string) (*url.URL, error) {
	u, err := dav.ParseURL(address)
	if err == nil && u.RawQuery+u.Fragment != "" {
		err = errors.New("a tool cannot add paths to a URL with ? or #; pass a token with -header-env")
	}
	if err != nil {
		return nil, fmt.Errorf("-remote: %w", err)
	}
	return u, nil
}

func checkListen(address string) error {
	host, port, _ := net.SplitHostPort(address) // both are empty if it is malformed
	if n, _ := strconv.ParseUint(port, 10, 16); n == 0 || host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return errors.New("-listen takes the loopback address that the plugin is set up for, such as 127.0.0.1:8080")
	}
	return nil
}

func (l *local) readPlugin(flags map[string]string) error {
	original, replica := flags["original"], flags["replica"]
	if original == "" || replica == "" {
		return errors.New("a plugin syncs two vaults that Obsidian has open: pass their folders with -original and -replica")
	}
	a, b := resolved(original)+"/", resolved(replica)+"/"
	if strings.HasPrefix(a, b) || strings.HasPrefix(b, a) {
		return errors.New("-original and -replica must be two folders, neither inside the other")
	}
	l.vaults = map[vault.Side]string{vault.Original: original, vault.Replica: replica}
	for _, text := range split(flags["startup"]) {
		ms, err := parseStartup(text)
		if err != nil {
			return fmt.Errorf("-startup: %w", err)
		}
		l.startupMS = append(l.startupMS, ms)
	}
	if n := len(l.startupMS); n != 0 && n != startupCount {
		return fmt.Errorf("-startup takes %d readings, not %d", startupCount, n)
	}
	return nil
}

func resolved(dir string) string {
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		return target
	}
	return dir
}

// parseStartup reads a reading. Obsidian shows them in milliseconds.
func parseStartup(text string) (float64, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += " ms"
	}
	d, err := prompt.ParseDuration(text)
	return stats.Milliseconds(d), err
}

func split(list string) []string {
	items := each(strings.Split(list, ","), strings.TrimSpace)
	return slices.DeleteFunc(items, func(item string) bool { return item == "" })
}
