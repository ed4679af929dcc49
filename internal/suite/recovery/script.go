package recovery

import (
	"math"
	"strconv"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/workload"
	"github.com/argonbench/argonbench/internal/workload/model"
)

// collection takes every write.
const collection = "writes"

// A life is the writes of one document, in order. Each write changes the document,
// so each is owed one record.
type life []model.Verb

// mixedLives end in different ways, so that the newest state alone shows a lost or
// misplaced write of any kind. Two at a time, any ten writes in a row have an
// insert, an update, a replace and a delete among them.
var mixedLives = []life{
	{model.Insert, model.Update, model.Replace, model.Delete},
	{model.Insert, model.Replace, model.Delete, model.Insert, model.Update},
	{model.Insert, model.Update, model.Delete, model.Insert, model.Replace},
	{model.Insert, model.Replace, model.Update, model.Delete, model.Insert},
	{model.Insert, model.Delete, model.Insert, model.Replace, model.Update, model.Unset},
}

// A script decides the writes of a part. Several documents are in the midst of their
// lives at once, each in a lane, and the writes go to the lanes in turn.
type script struct {
	lives             []life
	lanes             []lane
	writes, documents int
	// state is what the collection holds once every write so far has been applied.
	state model.State
}

type lane struct {
	document int
	rest     life
}

// newScript has enough lanes for a document to be written four times a second at most.
// A write must wait for the one before it in its lane, and so it seldom has to.
func newScript(mixed bool, writesPerSecond float64) *script {
	lanes := max(2, int(math.Ceil(writesPerSecond/4)))
	s := &script{lives: []life{{model.Insert}}, lanes: make([]lane, lanes), state: model.State{}}
	if mixed {
		s.lives = mixedLives
	}
	return s
}

// next returns the next write, with no times yet, and the document as it will leave it.
func (s *script) next() (w Write, after bson.Raw) {
	l := &s.lanes[s.writes%len(s.lanes)]
	if len(l.rest) == 0 {
		*l = lane{s.documents, s.lives[s.documents%len(s.lives)]}
		s.documents++
	}
	w, l.rest = Write{Verb: l.rest[0], Document: l.document}, l.rest[1:]
	change := w.change(s.writes)
	s.state.Apply(change)
	s.writes++
	return w, s.state[change.Key()]
}

// change returns what the write does, given its number. That number becomes the
// document's qty, so that no two versions of a document are alike.
func (w Write) change(number int) model.Write {
	fields := bson.D{{Key: "_id", Value: workload.ID(w.Document)}}
	qty := bson.E{Key: "qty", Value: int32(number)}
	switch w.Verb {
	case model.Insert:
		return model.Write{Verb: w.Verb, Collection: collection, Document: workload.Raw(w.Document, int32(number))}
	case model.Update:
		fields = append(fields, qty, bson.E{Key: "note", Value: "updated"})
	case model.Unset:
		fields = append(fields, bson.E{Key: "name", Value: ""})
	case model.Replace: // with fewer fields, so that an engine that merges it shows
		fields = append(fields, qty, bson.E{Key: "name", Value: "Replacement " + strconv.Itoa(number)})
	}
	document, _ := bson.Marshal(fields) // strings and integers always marshal
	return model.Write{Verb: w.Verb, Collection: collection, Document: document}
}
