package mongodb_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/mongodb"
)

func TestTheFilesOfDroppedCollectionsAreClosed(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	t.Parallel()
	ctx, d := t.Context(), testkit.Deployment(t)
	existing := connect(t, d, "")
	d.MostDropped, existing.MostDropped = 50, 50
	if d.Crowded(ctx) {
		t.Fatal("a new mongod is crowded")
	}
	const collections = 40
	for i := range collections {
		must(t, d.Client.Database("many").CreateCollection(ctx, fmt.Sprint("c", i)))
	}
	must(t, d.Drop(ctx, "many"))
	open := func() int {
		files, err := (&process.Process{Pid: int32(d.PIDs(ctx)[0])}).NumFDs()
		must(t, err)
		return int(files)
	}
	before := open()

	// A user's own deployment is only waited for.
	brief, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := existing.FreeFiles(brief); !errors.Is(err, context.DeadlineExceeded) || !d.Crowded(ctx) {
		t.Errorf("waiting for an existing deployment gave %v", err)
	}

	// It takes mongod a second, and a caller that gives up sooner must leave its settings as they were.
	shorter, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	_ = d.FreeFiles(shorter)
	must(t, d.FreeFiles(ctx))
	if after := open(); d.Crowded(ctx) || after > before-collections {
		t.Errorf("mongod had %d files open, and has %d", before, after)
	}
	var setting struct {
		Seconds int `bson:"minSnapshotHistoryWindowInSeconds"`
	}
	ask := bson.D{{Key: "getParameter", Value: 1}, {Key: "minSnapshotHistoryWindowInSeconds", Value: 1}}
	must(t, d.Client.Database("admin").RunCommand(ctx, ask).Decode(&setting))
	if setting.Seconds != 300 {
		t.Errorf("mongod now keeps %d seconds of history", setting.Seconds)
	}
}

func script(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mongod")
	must(t, os.WriteFile(path, []byte("#!/bin/sh\nulimit -c 0\n"+text+"\n"), 0o755))
	return path
}

func TestACrashShowsItsCauseUnlessTheDataIsPrivate(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	for privateData, says := range map[bool]string{false: "Got signal: 6", true: "its output is withheld"} {
		binary := script(t, `exec '`+testkit.Mongod(t)+`' "$@"`)
		d, err := mongodb.Private{Binary: binary, Dir: t.TempDir(), Members: 1, Log: io.Discard, PrivateData: privateData}.Start(t.Context())
		must(t, err)
		err = d.While(t.Context(), func(ctx context.Context) error {
			must(t, syscall.Kill(d.PIDs(ctx)[0], syscall.SIGABRT))
			<-ctx.Done()
			return ctx.Err()
		})
		if text := err.Error(); !strings.Contains(text, says) || strings.Contains(text, `"msg"`) == privateData {
			t.Errorf("want %q, got: %v", says, err)
		}
		must(t, d.Close())
	}
}

func TestRunningOutOfFilesIsExplained(t *testing.T) {
	binary := script(t, `echo '{"s":"E","error_str":"Too many open files"}'; echo '{"s":"F"}'; exit 14`)
	_, err := mongodb.Private{Binary: binary, Dir: t.TempDir(), Members: 1, Log: io.Discard}.Start(t.Context())
	if !strings.Contains(fmt.Sprint(err), "ulimit -Hn") {
		t.Errorf("it gives: %v", err)
	}
}
