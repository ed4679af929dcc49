package recovery

import (
	"slices"
	"testing"

	"github.com/argonbench/argonbench/internal/workload/model"
)

func firstWrites(s *script, n int) (p Part) {
	for range n {
		w, _ := s.next()
		p.Writes = append(p.Writes, w)
	}
	return p
}

func TestEveryWriteLeavesANewVersionOfItsDocument(t *testing.T) {
	for _, rate := range []float64{0, 20, 2000} {
		s, state, versions := newScript(true, rate), model.State{}, map[string]bool{}
		for i := range 5000 {
			w, after := s.next()
			change := w.change(i)
			if !state.Apply(change) || !model.Equal(state[change.Key()], after) || after != nil && versions[string(after)] {
				t.Fatalf("at %v a second, write %d (%+v) changes nothing, or leaves %v once more", rate, i, w, after)
			}
			versions[string(after)] = true
		}
	}
}

func TestAnyDowntimeOfTheRoutineMissesEveryKindOfWrite(t *testing.T) {
	all := firstWrites(newScript(true, 0), 500).Writes
	for first := range len(all) - writesWhileDown {
		missed := Part{Writes: all[first : first+writesWhileDown]}
		for _, verb := range []model.Verb{model.Insert, model.Update, model.Replace, model.Delete} {
			if missed.countOf(verb) == 0 {
				t.Errorf("the writes from %d on have no %s", first, verb)
			}
		}
	}
}

func TestADocumentIsWrittenFourTimesASecondAtMost(t *testing.T) {
	for _, rate := range []float64{1, 9, 2000} {
		load, last := Load{Rate: rate}, map[int]float64{}
		for i, w := range firstWrites(newScript(true, rate), 5000).Writes {
			if before, again := last[w.Document]; again && load.dueMS(i)-before < 250 {
				t.Fatalf("at %v a second, write %d follows its document's last by %v ms", rate, i, load.dueMS(i)-before)
			}
			last[w.Document] = load.dueMS(i)
		}
	}
}

func TestUnmixedWritesInsertADocumentEach(t *testing.T) {
	want := []Write{{Verb: model.Insert}, {Verb: model.Insert, Document: 1}, {Verb: model.Insert, Document: 2}}
	if got := firstWrites(newScript(false, 0), 3).Writes; !slices.Equal(got, want) {
		t.Errorf("the writes are %+v", got)
	}
}
