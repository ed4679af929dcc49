package workflow

import (
	"testing"

	"github.com/argonbench/argonbench/internal/bundle"
)

func workOf(metric string, commands, documents, allocations int64) bundle.Work {
	return bundle.Work{
		Metric: metric, Logged: true, Usage: &bundle.Usage{Allocations: allocations},
		Commands: []bundle.Command{{Name: "find", Count: commands, Documents: documents}},
	}
}

func TestTheLeastOfEachCountIsKept(t *testing.T) {
	var c counter
	for _, work := range []bundle.Work{workOf(Fork, 5, 1, 900), workOf(Import, 9, 9, 9), workOf(Fork, 2, 2, 700), workOf(Fork, 2, 3, 300)} {
		c.keepLeast(work)
	}
	fork := c.works[0]
	if len(c.works) != 2 || fork.Commands[0].Count != 2 || fork.Commands[0].Documents != 2 || fork.Usage.Allocations != 300 {
		t.Errorf("of %d metrics, a fork has %+v and %+v", len(c.works), fork.Commands, fork.Usage)
	}
}

func TestTheReportNamesTheCountsThatGrowWithTheSize(t *testing.T) {
	r := invented(Default())
	for i, s := range r.Scenarios {
		documents := int64(s.Documents)
		// The allocations of the import grow by too little to be named.
		works := []bundle.Work{workOf(Fork, 2, 1, 100), workOf(Import, 3, documents, 100_000+documents)}
		for j := range works {
			works[j].Case = s.Case()
		}
		r.Scenarios[i].Work = works
	}
	says(t, string(r.Document().Markdown()), "From 1,000 to 10,000 documents", "| nothing |", "| documents 1,000 → 10,000 |")
}
