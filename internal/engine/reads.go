package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

// Kept stands for the documents of one timed read, which the adapter holds in
// memory until Digest is called.
type Kept struct {
	Count int

	process *Process
	ticket  int64
}

// ReadAndKeep is a Read whose documents can be digested later, when no timer runs.
// Only an adapter with protocol.CanKeepMany can keep more than one read at a time.
func (p *Process) ReadAndKeep(ctx context.Context, branch, collection string, lsn int64) (Kept, time.Duration, error) {
	if !p.Can(protocol.CanKeepMany) && p.keeping.Swap(true) {
		return Kept{}, 0, errors.New("this adapter can keep only one read at a time")
	}
	ticket := p.tickets.Add(1)
	reply, err := p.call(ctx, "Read", protocol.Request{Branch: branch, Collection: collection, LSN: lsn, Keep: true, Ticket: ticket})
	if err != nil {
		p.keeping.Store(false)
	}
	return Kept{reply.Count, p, ticket}, reply.Elapsed, err
}

// Digest digests the documents as Process.Expect does, and lets them go.
func (k Kept) Digest(ctx context.Context) (protocol.Digest, error) {
	defer k.process.keeping.Store(false)
	reply, err := k.process.call(ctx, "DigestKept", protocol.Request{Ticket: k.ticket, ByType: true})
	return reply.Digest, err
}

// Content counts and digests a collection at an LSN, or at the head for 0.
func (p *Process) Content(ctx context.Context, branch, collection string, lsn int64) (int, protocol.Digest, error) {
	kept, _, err := p.ReadAndKeep(ctx, branch, collection, lsn)
	if err != nil {
		return 0, protocol.Digest{}, err
	}
	digest, err := kept.Digest(ctx)
	return kept.Count, digest, err
}

// PointRead digests one document at the head, as Expect does. The digest of none is
// zero. The time is zero unless the adapter has protocol.CanTimePointRead.
//
// It tries each spelling of the id until one finds a document, starting with the
// one that last found an id of that type. The time is that of the last try.
func (p *Process) PointRead(ctx context.Context, branch, collection string, id bson.RawValue) (protocol.Digest, time.Duration, error) {
	request := protocol.Request{Branch: branch, Collection: collection, ByType: true}
	all, likeliest := spellings(id), &p.spelling[id.Type]
	first := int(likeliest.Load())
	var reply protocol.Reply
	var tried []string
	for i := range all {
		next := (first + i) % len(all)
		if request.DocumentID = all[next]; slices.Contains(tried, request.DocumentID) {
			continue
		}
		tried = append(tried, request.DocumentID)
		var err error
		if reply, err = p.call(ctx, "ReadDocument", request); err != nil {
			return protocol.Digest{}, 0, err
		}
		if reply.Count > 0 {
			likeliest.Store(int32(next))
			break
		}
	}
	return reply.Digest, reply.Elapsed, nil
}
