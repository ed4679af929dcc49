package mongodb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/sys/poll"
	"github.com/argonbench/argonbench/internal/sys/proc"
)

const (
	setName = "argonbench"
	// With no first letter, since a version too old to use has that in lower case.
	listeningText = "aiting for connections"
	// The oplog would otherwise take 5% of the disk.
	oplogMB = 8192
	// EmptyBytes is the disk that one member takes with no data, for its journal.
	EmptyBytes = 300 << 20
)

var errPortTaken = errors.New("another process took its port")

// A server is one mongod of a private replica set.
type server struct {
	*proc.Process
	port     int
	tail     logTail
	commands *commandLog
	// A dial could reach a stranger, and the pid may be a wrapper script's, so its log says who has the port.
	listening, portTaken phrase
	privateData          bool
}

func startServer(p Private, dir string, port int) (*server, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	s := &server{
		port: port, privateData: p.PrivateData,
		listening: phrase{text: listeningText}, portTaken: phrase{text: "Address already in use"},
	}
	cmd := exec.Command(p.Binary, append([]string{
		"--replSet", setName, "--dbpath", dir, "--bind_ip", "127.0.0.1", "--port", strconv.Itoa(port),
		"--oplogSize", strconv.Itoa(oplogMB), "--nounixsocket", "--quiet",
		"--setParameter", "shutdownTimeoutMillisForSignaledShutdown=0",
	}, p.Args...)...)
	s.commands = &commandLog{rest: io.MultiWriter(&s.tail, &s.listening, &s.portTaken, p.Log)}
	cmd.Stdout, cmd.Stderr = s.commands, s.commands
	var err error
	if s.Process, err = proc.Start(cmd); err != nil {
		return nil, fmt.Errorf("start mongod: %w", err)
	}
	return s, nil
}

func address(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// died explains why the server is no longer there.
func (s *server) died() error {
	switch {
	case s.portTaken.seen.Load():
		return fmt.Errorf("mongod did not start on %s: %w", address(s.port), errPortTaken)
	case s.tail.crashedFrom("Too many open files"):
		return fmt.Errorf("mongod died (%s) when it could open no more files: raise the hard limit (ulimit -Hn), or take fewer samples", s.State())
	}
	return s.explain(fmt.Errorf("mongod died (%s)", s.State()))
}

// explain adds the end of mongod's log to err, unless that may quote a user's document.
func (s *server) explain(err error) error {
	if s.privateData && s.listening.seen.Load() {
		return fmt.Errorf("%w; its output is withheld, since the data is private", err)
	}
	return s.tail.explain(err)
}

// await polls until ready says so, and gives up if the server dies or ctx ends.
func (s *server) await(ctx context.Context, ready func() bool) error {
	err := poll.Until(ctx, 5*time.Millisecond, func() (bool, error) { return ready() || s.Ended(), nil })
	if s.Ended() {
		return s.died()
	}
	if err != nil {
		return s.explain(err)
	}
	return nil
}

// lead makes the server the primary of the members, initiating the set if it is new.
func (s *server) lead(ctx context.Context, members []*server, isNew bool) error {
	client, err := mongo.Connect(options.Client().SetHosts([]string{address(s.port)}).SetDirect(true))
	if err != nil {
		return err
	}
	defer Disconnect(client)
	if _, err := supportedVersion(ctx, client); err != nil {
		return err
	}
	admin := client.Database("admin")
	if isNew {
		var list bson.A
		for i, member := range members {
			list = append(list, bson.M{"_id": i, "host": address(member.port)})
		}
		if err := admin.RunCommand(ctx, bson.M{"replSetInitiate": bson.M{"_id": setName, "members": list}}).Err(); err != nil {
			return s.explain(fmt.Errorf("initiate the replica set: %w", err))
		}
	}
	return s.await(ctx, func() bool {
		var hello struct {
			Writable  bool `bson:"isWritablePrimary"`
			Secondary bool `bson:"secondary"`
		}
		err := admin.RunCommand(ctx, bson.M{"hello": 1}).Decode(&hello)
		if hello.Secondary && len(members) > 1 {
			// Left alone, several members wait ten seconds before they vote.
			err = errors.Join(err, admin.RunCommand(ctx, bson.M{"replSetStepUp": 1}).Err())
			time.Sleep(100 * time.Millisecond)
		}
		return err == nil && hello.Writable
	})
}
