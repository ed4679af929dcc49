package audit

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestTheShortProgramTakesEachKindOfStep(t *testing.T) {
	t.Parallel()
	steps := mustParse(shortText)
	if kept := feasible(steps, false); len(kept) != len(steps) {
		t.Errorf("only %d of its %d steps are within the contract", len(kept), len(steps))
	}
	for name, v := range verbs {
		if steps.tally()[name] == 0 && !v.beyond {
			t.Errorf("it has no %s", name)
		}
	}
}

func TestRandomProgramsAreRepeatableAndReachEverything(t *testing.T) {
	t.Parallel()
	var all program
	depth := 0
	for number := range uint64(12) {
		steps := randomProgram(7, number)
		if again, err := parse(steps.String()); err != nil || !reflect.DeepEqual(again, randomProgram(7, number)) {
			t.Fatalf("program %d does not come back from its text (%v):\n%s", number, err, steps)
		}
		w := newWorld(false)
		for _, s := range steps {
			for _, e := range w.apply(s) {
				depth = max(depth, e.depth())
			}
		}
		all = append(all, steps...)
	}
	for name, v := range verbs {
		if (all.tally()[name] == 0) != v.beyond {
			t.Errorf("there are %d of %s", all.tally()[name], name)
		}
	}
	if depth < 5 {
		t.Errorf("the deepest branch is at %d", depth)
	}
}

func TestStepsAreReadAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	clean := opening + "insert a items {\"_id\":\"x y\"}\nbarrier a\npreview a\nmerge a ours\n"
	for name, text := range map[string]string{
		"BOM":      "\ufeff" + clean,
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":       strings.ReplaceAll(clean, "\n", "\r"),
		"blanks":   strings.NewReplacer("\n", " \n\n\t", " a ", "\u00a0 a\t").Replace(clean),
		"capitals": strings.NewReplacer("import", "IMPORT", "ours", "Ours").Replace(clean),
		"comments": "# why\n" + strings.TrimSpace(clean),
	} {
		if steps, err := parse(text); err != nil || steps.String() != clean {
			t.Errorf("%s: %v\n%s", name, err, steps)
		}
	}
}

func TestAStepThatCannotBeTakenIsRefusedByItsLine(t *testing.T) {
	t.Parallel()
	for line, message := range map[string]string{
		"frok b a":                            `line 6: "frok" is no step`,
		"fork b":                              "written: fork BRANCHES PARENT",
		"barrier a now":                       "written: barrier BRANCHES",
		"fork b z":                            "there is no branch z",
		"fork a main":                         "the name a is taken",
		"fork b,b a":                          "b is named twice",
		"fill a items 99999999":               "from 1 to 10000",
		"insert a items {_id: 1}":             "not extended JSON",
		`insert a items {"n": 1}`:             "has no _id",
		`insert a items {"_id": "d1"}`:        "would change nothing in items/d1",
		`delete main items {"_id": "d1"}`:     "main is no sandbox",
		"discard a":                           "a is being captured",
		"fill a items 1\nfork b a":            "line 7: a needs a barrier first",
		"merge a ours":                        "needs a preview first",
		"undo a 1":                            "0 changes to go back over",
		"\xff":                                "not UTF-8",
		strings.Repeat("read\n", maxSteps+10): "the limits are",
	} {
		if _, err := parse(opening + line); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%.40q: want %q, got %v", line, message, err)
		}
	}
}

// The fault here needs no engine: it is a fork of a branch that has deleted something.
func TestShrinkingFindsTheFewestSteps(t *testing.T) {
	t.Parallel()
	upToFault := func(steps program) (program, bool) {
		deleted := map[string]bool{}
		for i, s := range steps {
			if s.verb == "delete" {
				deleted[s.branches[0]] = true
			}
			if s.verb == "fork" && deleted[s.word] {
				return steps[:i+1], false
			}
		}
		return nil, false
	}
	steps, _ := upToFault(mustParse(shortText))
	var got []string
	for _, s := range shrink(steps, false, upToFault) {
		got = append(got, s.verb)
	}
	if want := strings.Fields("seed import checkout start delete barrier fork"); !slices.Equal(got, want) {
		t.Errorf("%d steps shrank to %v, not %v", len(steps), got, want)
	}
}
