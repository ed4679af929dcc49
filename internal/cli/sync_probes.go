package cli

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite/filesync/dav"
	"github.com/argonbench/argonbench/internal/suite/filesync/netprobe"
)

func probeCommands() []command {
	return []command{{
		name: "ping", args: "URL", summary: "time 20 HEAD requests, and give the mean of the middle 16",
		examples: []string{"ping https://dav.example.com/files/", "ping URL -header-env Authorization=MY_TOKEN -json"},
		declare:  declareProbe(ping),
	}, {
		name: "speed", args: "URL", summary: "time the upload and download of 50 MiB, under a new name in a WebDAV folder",
		examples: []string{"speed https://dav.example.com/files/", "speed URL -header-env Authorization=MY_TOKEN -json"},
		declare:  declareProbe(speed),
	}}
}

// A probe measures a service. It returns its figures, and a line that says them.
type probe[Figures any] func(context.Context, *app, *dav.Client) (Figures, string, error)

func ping(ctx context.Context, a *app, client *dav.Client) (netprobe.Ping, string, error) {
	p, err := netprobe.MeasurePing(ctx, client)
	if p.Warning != "" {
		a.progress.Logf("Any status counts, but note that %s.", a.scrubber.Redact(p.Warning))
	}
	return p, fmt.Sprintf("Ping: %s ms, the mean of the middle 16 of 20.", page.Short(p.MeanMS)), err
}

func speed(ctx context.Context, a *app, client *dav.Client) (netprobe.Speed, string, error) {
	a.progress.Statusf("uploading and downloading 50 MiB")
	s, err := netprobe.MeasureSpeed(ctx, client)
	return s, fmt.Sprintf("Upload: %s MiB/s. Download: %s MiB/s.", page.Short(s.UploadMiBs), page.Short(s.DownloadMiBs)), err
}

func declareProbe[Figures any](measure probe[Figures]) func(*flag.FlagSet) action {
	return func(flags *flag.FlagSet) action {
		headers := declareHeaderEnv(flags)
		asJSON := flags.Bool("json", false, "print JSON")
		timeout := flags.Duration("timeout", 30*time.Minute, "give up after this long")
		return func(ctx context.Context, a *app, args []string) error {
			client, err := a.davClient(args[0], headers.value)
			if err != nil {
				return usagef("%v", err)
			}
			defer client.Close()
			ctx, cancel := context.WithTimeoutCause(ctx, *timeout, fmt.Errorf("not finished after %v (-timeout)", *timeout))
			defer cancel()
			figures, line, err := measure(ctx, a, client)
			if err != nil {
				return err
			}
			a.progress.Pause()
			if *asJSON {
				return json.NewEncoder(a.stdout).Encode(figures)
			}
			_, err = fmt.Fprintln(a.stdout, line)
			return err
		}
	}
}

func (a *app) davClient(address, headerEnv string) (*dav.Client, error) {
	base, err := dav.ParseURL(address)
	if err != nil {
		return nil, err
	}
	credentials, err := dav.CredentialsFromEnv(headerEnv)
	credentials.HideIn(a.scrubber)
	return dav.NewClient(base, credentials), err
}

// declareHeaderEnv declares a list that is checked later, since the flag
// package would repeat a wrong value, and that may be the secret itself.
func declareHeaderEnv(flags *flag.FlagSet) *localValue {
	var pairs []string
	return localFlag(flags, "header-env", "send a header whose value is in the environment, as `Name=VARIABLE`; may be repeated", func(pair string) (string, error) {
		pairs = append(pairs, pair)
		return strings.Join(pairs, ","), nil
	})
}
