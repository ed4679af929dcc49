package mongodb

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/bundle"
)

// Describe reads the deployment's part of the environment. What the server refuses
// to tell is recorded as unknown.
func (d *Deployment) Describe(ctx context.Context) (bundle.Deployment, error) {
	var status struct {
		StorageEngine struct {
			bundle.StorageEngine `bson:",inline"`
			Oldest               bson.Timestamp `bson:"oldestRequiredTimestampForCrashRecovery"`
		} `bson:"storageEngine"`
	}
	var unanswered []string
	if !d.config.whole {
		unanswered = append(unanswered, bundle.ConfigCommand)
	}
	if err := d.admin(ctx, "serverStatus", &status); refused(err) {
		unanswered = append(unanswered, "serverStatus")
	} else if err != nil {
		return bundle.Deployment{}, fmt.Errorf("read MongoDB's status: %w", err)
	}
	storage := status.StorageEngine.StorageEngine
	storage.Name = cmp.Or(storage.Name, "unknown storage engine")
	storage.OldestRequired = bundle.Timestamp(status.StorageEngine.Oldest)
	concern, err := d.defaultWriteConcern(ctx)
	if refused(err) {
		concern, unanswered = "unknown", append(unanswered, "getDefaultRWConcern")
	} else if err != nil {
		return bundle.Deployment{}, fmt.Errorf("read MongoDB's default write concern: %w", err)
	}
	options := d.options()
	return bundle.Deployment{
		MongoVersion:    d.Version,
		StorageEngine:   storage,
		ReplicaSet:      d.config.name,
		Members:         d.config.members,
		MajorityJournal: d.config.majorityJournal,
		WriteConcern:    "native measured writes: majority; the engine's, unless it sets its own: " + concern,
		Authentication:  options.Auth != nil,
		TLS:             options.TLSConfig != nil,
		Private:         d.Private(),
		ChunkStore:      "mongodb",
		URIOptions:      describeOptions(d.URI.Reveal()),
		Refused:         strings.Join(unanswered, ", "),
	}, nil
}

// defaultWriteConcern is what a client gets from the URI alone.
func (d *Deployment) defaultWriteConcern(ctx context.Context) (string, error) {
	if concern := d.options().WriteConcern; concern != nil && concern.W != nil {
		return fmt.Sprint(concern.W), nil
	}
	var defaults struct {
		Concern struct{ W any } `bson:"defaultWriteConcern"`
	}
	if err := d.admin(ctx, "getDefaultRWConcern", &defaults); err != nil || defaults.Concern.W == nil {
		return "1", err
	}
	return fmt.Sprint(defaults.Concern.W), nil
}

// PIDs returns the ids of the deployment's processes that this host can see.
func (d *Deployment) PIDs(ctx context.Context) []int {
	if d.Private() {
		return d.private.pids()
	}
	var status struct {
		PID    int32 `bson:"pid"`
		Uptime int64 `bson:"uptimeMillis"`
	}
	if d.admin(ctx, "serverStatus", &status) != nil {
		return nil
	}
	// The server may be elsewhere, and its id here someone else's.
	local := &process.Process{Pid: status.PID}
	name, _ := local.NameWithContext(ctx)
	created, _ := local.CreateTimeWithContext(ctx)
	age := time.Since(time.UnixMilli(created))
	if name != "mongod" || (age-time.Duration(status.Uptime)*time.Millisecond).Abs() > time.Minute {
		return nil
	}
	return []int{int(status.PID)}
}

// Size is a database's dbStats. The three are different things, and are never added up.
type Size struct {
	Data    int64 `json:"logical_data_bytes" bson:"dataSize"`
	Storage int64 `json:"allocated_storage_bytes" bson:"storageSize"`
	Index   int64 `json:"allocated_index_bytes" bson:"indexSize"`
}

// Checkpoint brings allocated sizes up to date. It would disturb the other users of a deployment.
func (d *Deployment) Checkpoint(ctx context.Context) error {
	if err := d.admin(ctx, "fsync", &struct{}{}); err != nil {
		return fmt.Errorf("checkpoint: %w", err)
	}
	return nil
}

// Sizes observes databases. Allocation lags until a checkpoint.
func (d *Deployment) Sizes(ctx context.Context, databases ...string) ([]Size, error) {
	sizes := make([]Size, len(databases))
	for i, name := range databases {
		if err := d.Client.Database(name).RunCommand(ctx, bson.M{"dbStats": 1}).Decode(&sizes[i]); err != nil {
			return nil, fmt.Errorf("dbStats of %s: %w", name, err)
		}
	}
	return sizes, nil
}
