// Package audit runs programs against an engine and against the model, and
// checks after each step that they agree.
package audit

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.mongodb.org/mongo-driver/v2/bson"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

// Limits on a program, far past what the audit writes itself.
const (
	maxSteps     = 2000
	maxDocuments = 10_000
	maxMegabytes = 15
	maxFlood     = 5000 // documents in a whole program
)

// A verb is a kind of step.
type verb struct {
	// operands are the words that follow it. BRANCHES may be several, joined by
	// commas, and the engine is then called for all of them at once.
	operands string
	needs    protocol.Ability
	// beyond is set if the protocol promises nothing about it.
	beyond bool
}

var verbs = map[string]verb{
	"seed":     {operands: "COLLECTION COUNT"},
	"import":   {},
	"fork":     {operands: "BRANCHES PARENT"},
	"checkout": {operands: "BRANCHES PARENT"},
	"discard":  {operands: "BRANCHES"},

	"insert":  {operands: "BRANCH COLLECTION DOCUMENT"},
	"update":  {operands: "BRANCH COLLECTION DOCUMENT"},
	"unset":   {operands: "BRANCH COLLECTION DOCUMENT"},
	"replace": {operands: "BRANCH COLLECTION DOCUMENT"},
	"delete":  {operands: "BRANCH COLLECTION DOCUMENT"},
	"fill":    {operands: "BRANCH COLLECTION COUNT"},
	"flood":   {operands: "BRANCH COLLECTION COUNT"},

	"start":   {operands: "BRANCHES"},
	"barrier": {operands: "BRANCHES"},
	"stop":    {operands: "BRANCHES"},
	"restart": {},
	"kill":    {},

	"read":     {},
	"history":  {operands: "BRANCH"},
	"get":      {operands: "BRANCHES"},
	"snapshot": {operands: "BRANCH"},

	"diff":    {operands: "BRANCH", needs: protocol.CanDiff},
	"preview": {operands: "BRANCH", needs: protocol.CanMerge},
	"merge":   {operands: "BRANCH WINNER", needs: protocol.CanMerge},
	"undo":    {operands: "BRANCH COUNT", needs: protocol.CanUndo},
	"reset":   {operands: "BRANCH COUNT", needs: protocol.CanReset},
	"gc":      {needs: protocol.CanCollect},

	"drop":   {operands: "BRANCH COLLECTION", beyond: true},
	"rename": {operands: "BRANCH COLLECTION NAME", beyond: true},
	"index":  {operands: "BRANCH COLLECTION FIELD", beyond: true},
	"large":  {operands: "BRANCH COLLECTION MEGABYTES", beyond: true},
	"hurry":  {operands: "BRANCH", beyond: true},
	"begin":  {operands: "BRANCH", beyond: true},
	"commit": {operands: "BRANCH", beyond: true},
}

// A step is one line of a program.
type step struct {
	verb       string
	branches   []string
	collection string
	word       string // the parent, winner, new name or field
	count      int
	document   bson.Raw
}

func (s step) String() string {
	words := []string{s.verb}
	for operand := range strings.FieldsSeq(verbs[s.verb].operands) {
		switch operand {
		case "BRANCH", "BRANCHES":
			words = append(words, strings.Join(s.branches, ","))
		case "COLLECTION":
			words = append(words, s.collection)
		case "COUNT", "MEGABYTES":
			words = append(words, strconv.Itoa(s.count))
		case "DOCUMENT":
			words = append(words, extendedJSON(s.document))
		default:
			words = append(words, s.word)
		}
	}
	return strings.Join(words, " ")
}

// plainNumber matches an int32 or a double that plain JSON can hold without losing its type.
var plainNumber = regexp.MustCompile(`\{"\$numberInt":"(-?\d+)"\}|\{"\$numberDouble":"(-?\d+\.\d+)"\}`)

// extendedJSON writes a document briefly, and keeps every type. The relaxed form would lose an int64's.
func extendedJSON(document bson.Raw) string {
	canonical, _ := bson.MarshalExtJSON(document, true, false) // it is valid
	return plainNumber.ReplaceAllString(string(canonical), "$1$2")
}

// A program is a list of steps. As text it has one on each line.
type program []step

func (p program) String() string {
	var text strings.Builder
	for _, s := range p {
		fmt.Fprintln(&text, s)
	}
	return text.String()
}

// parse reads a program, and refuses one with a step that cannot be taken where it stands.
func parse(text string) (program, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return nil, errors.New("it is not UTF-8 text")
	}
	var steps program
	w := newWorld(true)
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	for i, line := range strings.Split(lines, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		s, err := parseStep(line)
		if err == nil {
			err = w.allow(s)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
		w.apply(s)
		if steps = append(steps, s); len(steps) > maxSteps || len(w.versions) > 5*maxDocuments {
			return nil, fmt.Errorf("line %d: the limits are %d steps and %d writes", i+1, maxSteps, 5*maxDocuments)
		}
	}
	if !w.imported() {
		return nil, errors.New("it has no import step, so it asks nothing of the engine")
	}
	return steps, nil
}

func mustParse(text string) program {
	steps, err := parse(text)
	if err != nil {
		panic(err)
	}
	return steps
}

func parseStep(line string) (s step, err error) {
	word, rest := cutWord(line)
	s.verb = strings.ToLower(word)
	v, known := verbs[s.verb]
	if !known {
		return s, fmt.Errorf("%.40q is no step; the steps are %s", word, strings.Join(slices.Sorted(maps.Keys(verbs)), ", "))
	}
	usage := fmt.Errorf("the step is written: %s", strings.TrimSpace(s.verb+" "+v.operands))
	for operand := range strings.FieldsSeq(v.operands) {
		if operand == "DOCUMENT" {
			word, rest = rest, ""
		} else {
			word, rest = cutWord(rest)
		}
		if word == "" {
			return s, usage
		}
		if err := s.set(operand, word); err != nil {
			return s, err
		}
	}
	if rest != "" {
		return s, usage
	}
	return s, nil
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

func (s *step) set(operand, word string) (err error) {
	switch operand {
	case "BRANCH", "BRANCHES":
		s.branches = strings.Split(word, ",")
		if slices.Contains(s.branches, "") || operand == "BRANCH" && len(s.branches) > 1 {
			return fmt.Errorf("%s cannot take %.40q as its %s", s.verb, word, operand)
		}
	case "COLLECTION":
		s.collection = word
	case "COUNT", "MEGABYTES":
		most := map[string]int{"COUNT": maxDocuments, "MEGABYTES": maxMegabytes}[operand]
		if s.count, err = strconv.Atoi(word); err != nil || s.count < 1 || s.count > most {
			return fmt.Errorf("%s is a number from 1 to %d, not %.40q", operand, most, word)
		}
	case "WINNER":
		if s.word = strings.ToLower(word); s.word != string(protocol.Ours) && s.word != string(protocol.Theirs) {
			return fmt.Errorf("WINNER is ours or theirs, not %.40q", word)
		}
	case "DOCUMENT":
		if err := bson.UnmarshalExtJSON([]byte(word), false, &s.document); err != nil {
			return fmt.Errorf("the document is not extended JSON: %w", err)
		}
		if s.document.Lookup("_id").IsZero() {
			return errors.New("the document has no _id")
		}
	default:
		s.word = word
	}
	return nil
}
