package mongodb

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
)

// chatter lists the commands that a driver sends by the clock, or when its pool grows.
var chatter = []string{
	"hello", "isMaster", "ismaster", "ping", "killCursors", "endSessions", "saslStart", "saslContinue",
}

// A logEntry is what is read of a command's line in mongod's log.
type logEntry struct {
	// Type is "command", or "update" or "remove" for one statement of a command.
	Type               string
	NS                 string
	Command            json.RawMessage
	OriginatingCommand json.RawMessage // of a getMore
	PlanSummary        string
	DocsExamined       int64
	KeysExamined       int64
}

// parseCommand reads a line of the log, and reports whether it is work that repeats from run to run.
func parseCommand(line []byte) (c bundle.Command, counts bool, err error) {
	var record struct{ Attr logEntry }
	if json.Unmarshal(line, &record) != nil {
		// The decoder's own message could quote a user's value.
		return c, false, errors.New("a command in mongod's log is not in the form that MongoDB 7 and 8 write")
	}
	e := record.Attr
	c = bundle.Command{Name: firstKey(e.Command), Plan: e.PlanSummary, Count: 1, Documents: e.DocsExamined, Keys: e.KeysExamined}
	if _, collection, _ := strings.Cut(e.NS, "."); !strings.HasPrefix(collection, "$cmd") {
		c.Collection = collection
	}
	const changeStream = `"$changeStream"`
	switch {
	case slices.Contains(chatter, c.Name), e.NS == "config.transactions",
		bytes.Contains(e.OriginatingCommand, []byte(changeStream)):
		return c, false, nil
	case bytes.Contains(e.Command, []byte(changeStream)):
		// What a change stream examines is the oplog, which holds everyone's writes.
		return bundle.Command{Name: "watch", Collection: c.Collection, Count: 1}, true, nil
	case e.Type != "command":
		c.Name = strings.Replace(e.Type, "remove", "delete", 1)
	case c.Name == "update" || c.Name == "delete":
		return c, false, nil // each of its statements has a line, with its plan
	}
	if e.OriginatingCommand != nil {
		e.Command = e.OriginatingCommand
	}
	c.Filter = filterFields(e.Command)
	return c, true, nil
}

// firstKey returns a command's name.
func firstKey(object []byte) string {
	tokens := json.NewDecoder(bytes.NewReader(object))
	_, _ = tokens.Token() // the brace; without one there is no key either
	key, _ := tokens.Token()
	name, _ := key.(string)
	return name
}

// filterFields lists the fields that a command selects by, and none of their values.
func filterFields(command []byte) string {
	type filter map[string]json.RawMessage
	var c struct {
		Filter, Query, Q filter
		Pipeline         []struct {
			Match filter `json:"$match"`
		}
	}
	_ = json.Unmarshal(command, &c) // a command of another form has no filter
	fields := filter{}
	for _, f := range []filter{c.Filter, c.Query, c.Q} {
		maps.Copy(fields, f)
	}
	if len(c.Pipeline) > 0 {
		maps.Copy(fields, c.Pipeline[0].Match)
	}
	return strings.Join(slices.Sorted(maps.Keys(fields)), ", ")
}
