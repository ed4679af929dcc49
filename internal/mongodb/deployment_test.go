package mongodb_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/event"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/dev/testkit"
	"github.com/argonbench/argonbench/internal/engine/protocol"
	"github.com/argonbench/argonbench/internal/mongodb"
	"github.com/argonbench/argonbench/internal/sys/secret"
)

var must = testkit.Must

// connect reaches a test's deployment as a user's own would be reached.
func connect(t *testing.T, d *mongodb.Deployment, query string) *mongodb.Deployment {
	t.Helper()
	existing, err := mongodb.Connect(t.Context(), secret.New(d.URI.Reveal()+query))
	must(t, err)
	t.Cleanup(func() { must(t, existing.Close()) })
	return existing
}

func TestOnARealMongod(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	d := testkit.Deployment(t, "--setParameter", "enableTestCommands=1")
	t.Run("drop finds sandboxes among more ids than one reply holds", func(t *testing.T) { dropsMany(t, d) })
	t.Run("drop outwaits an engine's last command", func(t *testing.T) { dropsLast(t, d) })
	t.Run("a bulk write is one command", func(t *testing.T) { countsRoundTrips(t, d) })
	t.Run("the URI's limits do not reach the suite's client", func(t *testing.T) { ignoresLimits(t, d) })
	t.Run("a server that will not describe itself", func(t *testing.T) { refusesLikeAtlas(t, d) })
	t.Run("a server first heard from after a whole heartbeat", func(t *testing.T) { outlastsAHeartbeat(t, d) })
	t.Run("a paused mongod takes the blame", func(t *testing.T) { blamesAPause(t, d) })
}

func TestDisconnectDoesNotWaitForAMonitorThatMissedItsStop(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer silent.Close()
	stuck, release := make(chan struct{}), make(chan struct{})
	defer close(release)
	stick := sync.OnceFunc(func() { close(stuck); <-release })
	client, err := mongo.Connect(options.Client().SetHosts([]string{silent.Addr().String()}).
		SetServerMonitor(&event.ServerMonitor{ServerHeartbeatStarted: func(*event.ServerHeartbeatStartedEvent) { stick() }}))
	must(t, err)
	<-stuck
	returned := make(chan struct{})
	go func() { mongodb.Disconnect(client); close(returned) }()
	select {
	case <-returned:
	case <-time.After(30 * time.Second):
		t.Error("Disconnect is still waiting for the monitor")
	}
}

func countsRoundTrips(t *testing.T, d *mongodb.Deployment) {
	client, err := mongo.Connect(options.Client().ApplyURI(d.URI.Reveal()).SetAppName("counted"))
	must(t, err)
	defer mongodb.Disconnect(client)
	items := client.Database("counted").Collection("items")
	var inserts, updates, deletes []mongo.WriteModel
	for i := range 20 {
		inserts = append(inserts, mongo.NewInsertOneModel().SetDocument(bson.M{"_id": i}))
		updates = append(updates, mongo.NewUpdateOneModel().SetFilter(bson.M{"_id": i}).SetUpdate(bson.M{"$inc": bson.M{"n": 1}}))
		deletes = append(deletes, mongo.NewDeleteOneModel().SetFilter(bson.M{"_id": i}))
	}
	for size, trips := range map[int]int64{20: 1, 1: 20} {
		work, err := d.CountCommands(t.Context(), "counted", func() error {
			for bulk := range slices.Chunk(slices.Concat(inserts, updates, deletes), size) {
				if _, err := items.BulkWrite(t.Context(), bulk); err != nil {
					return err
				}
			}
			return nil
		})
		must(t, err)
		var got []string
		for _, c := range work.Commands {
			got = append(got, fmt.Sprint(c.Shape(), " ", c.Count, " ", c.Documents))
		}
		want := fmt.Sprintf("delete items {_id} %[1]d 20, insert items %[1]d 0, update items {_id} %[1]d 20", trips)
		if strings.Join(got, ", ") != want {
			t.Errorf("in bulks of %d, the commands, times sent and documents examined are %q, want %s", size, got, want)
		}
	}
}

// ignoresLimits uses more connections than the URI allows, for longer than it allows.
func ignoresLimits(t *testing.T, d *mongodb.Deployment) {
	db := connect(t, d, "&maxPoolSize=1&timeoutMS=50&socketTimeoutMS=50").Client.Database("admin")
	sleep := bson.D{{Key: "sleep", Value: 1}, {Key: "millis", Value: 200}, {Key: "lock", Value: "none"}}
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if err := db.RunCommand(context.Background(), sleep).Err(); err != nil {
				t.Error(err)
			}
		})
	}
	both.Wait()
}

func dropsMany(t *testing.T, d *mongodb.Deployment) {
	branches := []bson.M{{"_id": "ours"}}
	for i := range 180 { // long ids, where a real run has half a million short ones
		branches = append(branches, bson.M{"_id": fmt.Sprint(i, strings.Repeat("x", 100_000))})
	}
	_, err := d.Client.Database("metadata").Collection(protocol.BranchCollection).InsertMany(t.Context(), branches)
	must(t, err)
	ours, strangers := protocol.SandboxDatabase("ours"), protocol.SandboxDatabase("stranger")
	for _, name := range []string{ours, strangers} {
		must(t, d.Client.Database(name).CreateCollection(t.Context(), "items"))
	}
	must(t, d.Drop(t.Context(), "metadata"))
	left := testkit.Databases(t, d)
	if slices.Contains(left, "metadata") || slices.Contains(left, ours) || !slices.Contains(left, strangers) {
		t.Errorf("these are left: %v", left)
	}
}

func dropsLast(t *testing.T, d *mongodb.Deployment) {
	client, err := mongo.Connect(options.Client().ApplyURI(d.URI.Reveal()).SetAppName("dying"))
	must(t, err)
	must(t, client.Ping(t.Context(), nil))
	var engine sync.WaitGroup
	engine.Go(func() {
		defer mongodb.Disconnect(client)
		time.Sleep(200 * time.Millisecond)
		if err := client.Database("dying").CreateCollection(t.Context(), "late"); err != nil {
			t.Error(err)
		}
	})
	must(t, d.Drop(t.Context(), "dying"))
	engine.Wait()
	if slices.Contains(testkit.Databases(t, d), "dying") {
		t.Error("the database has come back")
	}
}

// refusesLikeAtlas has mongod's own fail point stand in for a shared tier of Atlas.
func refusesLikeAtlas(t *testing.T, d *mongodb.Deployment) {
	must(t, d.Client.Database("admin").RunCommand(t.Context(), bson.D{
		{Key: "configureFailPoint", Value: "failCommand"},
		{Key: "mode", Value: "alwaysOn"},
		{Key: "data", Value: bson.M{
			"appName": "tenant", "errorCode": 8000, "failCommands": bson.A{"replSetGetConfig", "getDefaultRWConcern"},
		}},
	}).Err())
	first, second := connect(t, d, "&appName=tenant"), connect(t, d, "&appName=tenant&maxPoolSize=2")
	if first.ID == "" || first.ID != second.ID {
		t.Errorf("one replica set has the ids %q and %q", first.ID, second.ID)
	}
	described, err := second.Describe(t.Context())
	must(t, err)
	if described.Members != 1 || described.Refused != "replSetGetConfig, getDefaultRWConcern" ||
		!strings.HasSuffix(described.WriteConcern, "unknown") || described.URIOptions != "maxPoolSize=2" {
		t.Errorf("it is described as %+v", described)
	}
}

// outlastsAHeartbeat has a late first answer stand in for one that the driver overlooked.
func outlastsAHeartbeat(t *testing.T, d *mongodb.Deployment) {
	must(t, d.Client.Database("admin").RunCommand(t.Context(), bson.D{
		{Key: "configureFailPoint", Value: "failCommand"},
		{Key: "mode", Value: bson.M{"times": 1}},
		{Key: "data", Value: bson.M{
			"appName": "late", "blockConnection": true, "blockTimeMS": 10_500, "failCommands": bson.A{"hello", "isMaster"},
		}},
	}).Err())
	if late := connect(t, d, "&appName=late"); late.Version != d.Version {
		t.Errorf("its version is %q", late.Version)
	}
}

func blamesAPause(t *testing.T, d *mongodb.Deployment) {
	hung := errors.New("the engine hung")
	fail := func(context.Context) error { return hung }
	existing := connect(t, d, "")
	if err := d.While(t.Context(), fail); !errors.Is(err, hung) {
		t.Errorf("while mongod answers, the error became: %v", err)
	}
	pid := d.PIDs(t.Context())[0]
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	for stopped := false; !stopped; {
		status, err := (&process.Process{Pid: int32(pid)}).Status()
		must(t, err)
		stopped = slices.Contains(status, process.Stop)
	}
	defer func() { must(t, syscall.Kill(pid, syscall.SIGCONT)) }()
	for says, deployment := range map[string]*mongodb.Deployment{"was paused": d, "has stopped answering": existing} {
		if err := deployment.While(t.Context(), fail); errors.Is(err, hung) || !strings.Contains(err.Error(), says) {
			t.Errorf("want %q, got: %v", says, err)
		}
	}
}

func TestAnIllegalInstructionIsExplained(t *testing.T) {
	for text, explained := range map[string]bool{"kill -ILL $$": true, "exit 132": true, "exit 14": false} {
		binary := script(t, text)
		_, err := mongodb.Private{Binary: binary, Dir: t.TempDir(), Members: 1, Log: io.Discard}.Start(t.Context())
		if err == nil || strings.Contains(err.Error(), "AVX") != explained {
			t.Errorf("%s gives: %v", text, err)
		}
	}
}
