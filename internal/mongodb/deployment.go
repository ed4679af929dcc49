// Package mongodb connects to a replica set, or starts a private one.
package mongodb

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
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
	// URIVariable names an existing deployment.
	URIVariable = "MONGODB_URI"
	// PrivateID is the ID of any private deployment.
	PrivateID = "private"

	oldestMajorVersion = 7
	connectDeadline    = 10 * time.Second
)

// A Deployment is a connected replica set of MongoDB 7 or later.
type Deployment struct {
	URI secret.String
	// Client writes and reads with majority concern, on the primary.
	Client *mongo.Client
	// ID is the replica set's own, which survives restarts and changes of address.
	ID      string
	Version string

	config  replicaSetConfig
	private *replicaSet
}

type replicaSetConfig struct {
	Name            string     `bson:"_id"`
	Members         []bson.Raw `bson:"members"`
	MajorityJournal bool       `bson:"writeConcernMajorityJournalDefault"`
	Settings        struct {
		ID bson.ObjectID `bson:"replicaSetId"`
	} `bson:"settings"`
}

// EnvironmentURI returns the user's connection string, or "" for a private deployment.
func EnvironmentURI() string { return strings.TrimSpace(os.Getenv(URIVariable)) }

// Connect connects to an existing deployment and checks that it will do.
func Connect(ctx context.Context, uri secret.String) (*Deployment, error) {
	d := &Deployment{URI: uri}
	var err error
	if d.Client, err = d.NewClient(); err != nil {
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

// NewClient returns a client that has made no connection yet. The concerns
// are set after the URI's options, so that those cannot weaken them.
func (d *Deployment) NewClient() (*mongo.Client, error) {
	return mongo.Connect(d.options().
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
	var hello struct {
		SetName string `bson:"setName"`
	}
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
	var reply struct{ Config replicaSetConfig }
	if err := d.admin(ctx, "replSetGetConfig", &reply); err != nil {
		return fmt.Errorf("read the replica set's configuration (%s needs a user with the clusterMonitor role): %w", URIVariable, err)
	}
	d.config, d.ID = reply.Config, reply.Config.Settings.ID.Hex()
	return nil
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

// Disconnect closes a client without waiting long for a server that may be gone.
func Disconnect(client *mongo.Client) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = client.Disconnect(ctx) // the server ends its sessions by itself
}

var secretsInURI = []*regexp.Regexp{
	regexp.MustCompile(`://[^:@]*:(.+)@`),
	regexp.MustCompile(`://[^:@]*:([^@]+)@`), // the same, if an option holds an @ too
	regexp.MustCompile(`(?i)(?:password=|session_token(?::|%3A))([^&,]+)`),
}

// HideSecrets tells a scrubber about every credential in a connection string,
// even one that does not parse.
func HideSecrets(scrubber *secret.Scrubber, uri string) {
	for _, pattern := range secretsInURI {
		for _, match := range pattern.FindAllStringSubmatch(uri, -1) {
			scrubber.Hide(secret.New(match[1]))
			if decoded, err := url.PathUnescape(match[1]); err == nil {
				scrubber.Hide(secret.New(decoded))
			}
		}
	}
}
