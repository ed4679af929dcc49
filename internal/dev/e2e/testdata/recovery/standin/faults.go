package main

import (
	"log"
	"slices"
	"strings"
)

// spoiler returns what a fault such as "loses update" does to the writes that came while
// the stand-in was down, or nil. It strikes the first write of that verb whose document
// has an earlier write among them.
func spoiler(fault string) func([]record) []record {
	kind, verb, planted := strings.Cut(fault, " ")
	if !planted {
		return nil
	}
	return func(batch []record) []record {
		earlier, i := findPair(batch, verb)
		switch kind {
		case "loses":
			return slices.Delete(batch, i, i+1)
		case "doubles":
			return slices.Insert(batch, i, batch[i])
		case "reorders":
			batch[earlier], batch[i] = batch[i], batch[earlier]
		case "repeats": // a loss and a duplicate of one document, which leave its count right
			batch[i] = batch[earlier]
		case "anticipates": // as does an engine that looks a document up when it gets to the event
			batch[earlier] = batch[i]
		default:
			log.Fatalf("no fault %q", fault)
		}
		return batch
	}
}

func findPair(batch []record, verb string) (earlier, i int) {
	last := map[string]int{}
	for i, r := range batch {
		if earlier, ok := last[r.DocumentID]; ok && r.verb == verb {
			return earlier, i
		}
		last[r.DocumentID] = i
	}
	log.Fatalf("no %s follows another write of its document in %v", verb, batch)
	return 0, 0
}
