// Package mongodb connects to a replica set, or starts a private one.
package mongodb

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"
	"go.mongodb.org/mongo-driver/v2/mongo/readconcern"
	"go.mongodb.org/mongo-driver/v2/mongo/readpref"
	"go.mongodb.org/mongo-driver/v2/mongo/writeconcern"

	"github.com/argonbench/argonbench/internal/sys/secret"
)

const (
	// PrivateID is the ID of any private deployment.
	PrivateID = "private"

	oldestMajorVersion = 7
	// A new client can overlook its first heartbeat, and the next comes after ten seconds.
	connectDeadline = 20 * time.Second
)

// A Deployment is a connected replica set of MongoDB 7 or later.
type Deployment struct {
	// URI is what an engine connects with while it is measured. It has all of the user's options.
	URI secret.String
	// Client writes and reads with majority concern, on the primary.
	Client *mongo.Client
	// ID is the replica set's own, which survives restarts and changes of address.
	// If the server will not tell it, it is a hash of the members' addresses.
	ID      string
	Version string
	// MostDropped is how many files of dropped collections and indexes mongod may hold before it is Crowded.
	MostDropped uint64

	config  replicaSetConfig
	private *replicaSet
}

type replicaSetConfig struct {
	name            string
	members         int
	majorityJournal bool
	// whole is false if the server would not show its configuration, which alone has majorityJournal.
	whole bool
}

type helloReply struct {
	SetName                   string `bson:"setName"`
	Hosts, Passives, Arbiters []string
}

// Connect connects to an existing deployment and checks that it will do.
func Connect(ctx context.Context, uri secret.String) (*Deployment, error) {
	d := &Deployment{URI: secret.New(withoutPoolLimit(uri.Reveal())), MostDropped: mostDropped}
	err := d.options().Validate()
	if err == nil {
		d.Client, err = d.NewClient()
	}
	if err != nil {
		if strings.Contains(uri.Reveal(), "@") { // the driver's message could quote part of a password
			err = errors.New("check its host and options, and percent-encode any of : / ? # [ ] @ % in the password")
		}
		return nil, fmt.Errorf("%s is not a usable connection string: %w", URIVariable, err)
	}
	if err := d.identify(ctx); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// PlainURI is URI without the user's limits on connections and time, and without
// concerns. Those are for the engine that is measured. The suite's own clients use this one,
// and so does an engine under audit, which captures more sandboxes than a small pool could serve.
func (d *Deployment) PlainURI() secret.String { return secret.New(withoutLimits(d.URI.Reveal())) }

// NewClient returns a client that has made no connection yet.
func (d *Deployment) NewClient() (*mongo.Client, error) {
	return mongo.Connect(options.Client().ApplyURI(d.PlainURI().Reveal()).
		SetWriteConcern(writeconcern.Majority()).
		SetReadConcern(readconcern.Majority()).
		SetReadPreference(readpref.Primary()))
}

func (d *Deployment) options() *options.ClientOptions {
	return options.Client().ApplyURI(d.URI.Reveal())
}

func (d *Deployment) identify(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, connectDeadline)
	defer cancel()
	var hello helloReply
	if err := d.admin(ctx, "hello", &hello); err != nil {
		return d.explainUnreachable(err)
	}
	var err error
	if d.Version, err = supportedVersion(ctx, d.Client); err != nil {
		return err
	}
	if hello.SetName == "" {
		return fmt.Errorf("MongoDB at %s is standalone or a router, and capture needs a replica set: "+
			"start mongod with --replSet and initiate it, or unset %s to get a private one", d.hosts(), URIVariable)
	}
	return d.readConfig(ctx, hello)
}

func (d *Deployment) readConfig(ctx context.Context, hello helloReply) error {
	var reply struct {
		Config struct {
			Members         []bson.Raw `bson:"members"`
			MajorityJournal bool       `bson:"writeConcernMajorityJournalDefault"`
			Settings        struct {
				ID bson.ObjectID `bson:"replicaSetId"`
			} `bson:"settings"`
		}
	}
	switch err := d.admin(ctx, "replSetGetConfig", &reply); {
	case err == nil:
		d.ID = reply.Config.Settings.ID.Hex()
		d.config = replicaSetConfig{hello.SetName, len(reply.Config.Members), reply.Config.MajorityJournal, true}
	case refused(err):
		// The members' addresses are then all that tells this set from another of its name.
		members := slices.Sorted(slices.Values(slices.Concat(hello.Hosts, hello.Passives, hello.Arbiters)))
		d.ID = fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, hello.SetName, members)))
		d.config = replicaSetConfig{name: hello.SetName, members: len(members)}
	default:
		return fmt.Errorf("read the replica set's configuration: %w", err)
	}
	return nil
}

// refused reports whether the server will not run a command for this user. Atlas's
// shared tiers refuse several that describe a deployment, whatever the user's roles.
func refused(err error) bool {
	const unauthorized, commandNotFound, notSupported, atlasError = 13, 59, 115, 8000
	refusal, ok := errors.AsType[mongo.ServerError](err)
	return ok && slices.ContainsFunc([]int{unauthorized, commandNotFound, notSupported, atlasError}, refusal.HasErrorCode)
}

func (d *Deployment) explainUnreachable(err error) error {
	if strings.Contains(err.Error(), "auth error") {
		return fmt.Errorf("MongoDB at %s refused the credentials in %s: %w", d.hosts(), URIVariable, err)
	}
	return fmt.Errorf("MongoDB at %s is unreachable, or has no primary (unset %s to get a private one): %w", d.hosts(), URIVariable, err)
}

func (d *Deployment) hosts() string { return strings.Join(d.options().Hosts, ",") }

func supportedVersion(ctx context.Context, client *mongo.Client) (string, error) {
	var build struct {
		Version string `bson:"version"`
		Parts   []int  `bson:"versionArray"`
	}
	if err := client.Database("admin").RunCommand(ctx, bson.M{"buildInfo": 1}).Decode(&build); err != nil {
		return "", fmt.Errorf("read MongoDB's version: %w", err)
	}
	if len(build.Parts) == 0 || build.Parts[0] < oldestMajorVersion {
		return "", fmt.Errorf("MongoDB %s is too old: version %d or later is needed", build.Version, oldestMajorVersion)
	}
	return build.Version, nil
}

func (d *Deployment) admin(ctx context.Context, command string, reply any) error {
	return d.Client.Database("admin").RunCommand(ctx, bson.M{command: 1}).Decode(reply)
}

// Private reports whether the run started this deployment.
func (d *Deployment) Private() bool { return d.private != nil }

// Close disconnects. A private deployment is stopped, and its data removed.
func (d *Deployment) Close() error {
	Disconnect(d.Client)
	if d.Private() {
		return d.private.discard()
	}
	return nil
}

// Disconnect closes a client, and waits a second at most. The server may be gone, and the
// driver, whatever its deadline, waits ten for a monitor that it stops between two heartbeats.
func Disconnect(client *mongo.Client) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	go func() {
		defer cancel()
		_ = client.Disconnect(ctx) // the server ends its sessions by itself
	}()
	<-ctx.Done()
}
