// Command planted is the baseline's adapter with one fault in how it recovers.
package main

import (
	"context"
	"sync"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"github.com/argonbench/argonbench/internal/engine/baseline"
	"github.com/argonbench/argonbench/internal/engine/protocol"
)

var fault = "FAULT"

type planted struct {
	protocol.Engine
	log *mongo.Collection
	// first is set in the process that made the sandbox.
	first   bool
	stalled sync.Mutex
}

func main() {
	protocol.Main(func(ctx context.Context, uri, metadata string) (protocol.Engine, error) {
		client, err := mongo.Connect(options.Client().ApplyURI(uri))
		if err != nil {
			return nil, err
		}
		engine, err := baseline.Open(ctx, uri, metadata)
		return &planted{Engine: engine, log: client.Database(metadata).Collection(protocol.LogCollection)}, err
	})
}

func (p *planted) Checkout(ctx context.Context, parent, name string) (string, error) {
	p.first = true
	return p.Engine.Checkout(ctx, parent, name)
}

func (p *planted) StartCapture(ctx context.Context, branch string) error {
	switch {
	case fault == "stalls":
		go p.stall(ctx, branch)
	case p.first:
	case fault == "dawdles":
		p.stalled.Lock()
		go p.startAfterASecond(ctx, branch)
		return nil
	case fault == "idles":
		return nil
	case fault == "loses":
		p.skipOneWrite(ctx, branch)
	case fault == "doubles":
		last := p.last(ctx, branch)
		last["_id"], last["lsn"] = bson.NewObjectID(), last["lsn"].(int64)+1
		must(p.log.InsertOne(ctx, last))
	case fault == "garbles":
		must(p.log.UpdateByID(ctx, p.last(ctx, branch)["_id"], bson.M{"$set": bson.M{"document.qty": -1}}))
	}
	return p.Engine.StartCapture(ctx, branch)
}

// skipOneWrite moves the resume token past the first write that came while the engine was down.
func (p *planted) skipOneWrite(ctx context.Context, branch string) {
	last := p.last(ctx, branch)
	sandbox := p.log.Database().Client().Database(protocol.SandboxDatabase(branch))
	stream := must(sandbox.Watch(ctx, bson.A{}, options.ChangeStream().SetResumeAfter(last["token"])))
	stream.Next(ctx)
	must(p.log.UpdateByID(ctx, last["_id"], bson.M{"$set": bson.M{"token": stream.ResumeToken()}}))
}

// stall stops capture for a second, at the fortieth record.
func (p *planted) stall(ctx context.Context, branch string) {
	for must(p.log.CountDocuments(ctx, bson.M{"branch_id": branch})) < 40 {
		time.Sleep(20 * time.Millisecond)
	}
	p.stalled.Lock()
	must(0, p.StopCapture(ctx, branch))
	p.startAfterASecond(ctx, branch)
}

func (p *planted) startAfterASecond(ctx context.Context, branch string) {
	defer p.stalled.Unlock()
	time.Sleep(time.Second)
	must(0, p.Engine.StartCapture(ctx, branch))
}

func (p *planted) Barrier(ctx context.Context, branch string) error {
	if fault == "idles" && !p.first {
		return nil
	}
	p.stalled.Lock()
	defer p.stalled.Unlock()
	return p.Engine.Barrier(ctx, branch)
}

func (p *planted) Close(ctx context.Context) error {
	switch fault {
	case "lingers":
		time.Sleep(time.Hour)
	case "stumbles":
		panic("planted")
	}
	p.stalled.Lock()
	return p.Engine.Close(ctx)
}

func (p *planted) last(ctx context.Context, branch string) (record bson.M) {
	must(0, p.log.FindOne(ctx, bson.M{"branch_id": branch}, options.FindOne().SetSort(bson.M{"lsn": -1})).Decode(&record))
	return record
}

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}
