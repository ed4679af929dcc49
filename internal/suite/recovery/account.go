package recovery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/workload"
)

// account names the writes that have too few records or too many. One with
// none is lost if capture has gone past it, to a write sent after it was applied.
func account(writes []Write) []string {
	var reachedMS float64
	for _, w := range writes {
		if w.Records > 0 {
			reachedMS = w.SentMS
		}
	}
	var lost, behind, doubled, invented []int
	for i, w := range writes {
		switch {
		case w.Records == w.owed():
		case w.owed() == 0:
			invented = append(invented, i)
		case w.Records > 1:
			doubled = append(doubled, i)
		case max(w.SentMS, w.AckedMS) < reachedMS:
			lost = append(lost, i)
		default:
			behind = append(behind, i)
		}
	}
	return slices.Concat(enumerate("lost", lost), enumerate("doubled", doubled),
		enumerate("never captured", behind), enumerate("logged, but never applied", invented))
}

// enumerate gives one line, or none for no writes. Engines lose and double
// whole batches, so neighbours are named as a range.
func enumerate(fault string, writes []int) []string {
	if len(writes) == 0 {
		return nil
	}
	var ranges []string
	for first, last := 0, 0; first < len(writes); first = last + 1 {
		for last = first; last+1 < len(writes) && writes[last+1] == writes[last]+1; {
			last++
		}
		name := workload.ID(writes[first])
		if last > first {
			name += " to " + workload.ID(writes[last])
		}
		ranges = append(ranges, name)
	}
	return []string{fmt.Sprintf("%s %s: %s", page.Count(len(writes)), fault, abridge(ranges))}
}

func abridge(names []string) string {
	const shown = 10
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + ", and more"
	}
	return strings.Join(names, ", ")
}
