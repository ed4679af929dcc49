package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/engine/protocol"
)

// tables returns the programs that go through a table of cases each. It leaves out those in
// which no operation is left, and those that have become alike.
func tables(without []protocol.Ability) (programs []program) {
	for _, write := range tableScripts(without) {
		s := newScript(without)
		write(s)
		operates := slices.ContainsFunc(s.steps, func(taken step) bool { return verbs[taken.verb].needs != "" })
		if operates && !slices.ContainsFunc(programs, func(other program) bool { return other.String() == s.steps.String() }) {
			programs = append(programs, s.steps)
		}
	}
	return programs
}

func tableScripts(without []protocol.Ability) []func(*script) {
	scripts := []func(*script){(*script).sizes, (*script).smallest, (*script).callers, (*script).generations, (*script).alone}
	for _, p := range parents {
		scripts = append(scripts, func(s *script) { s.sides(p) }, func(s *script) { s.interruptions(p) })
	}
	// The pairs that start with the same move share a program, which takes a quarter of the time.
	for pairs := range slices.Chunk(orders(2, without), len(orders(1, without))) {
		scripts = append(scripts, func(s *script) { s.inOrder(pairs...) })
	}
	return scripts
}

// A parent is a kind of branch to merge into. It is named p.
type parent struct {
	make   string // the steps that make it
	writer string // the sandbox that takes its writes
	settle string // the steps that bring those into its log
	back   string // the verb that takes it back
}

var parents = []parent{
	{"checkout p main; start p", "p", "barrier p", "undo"},
	{"fork p main; checkout w p; start w", "w", "barrier w; preview w; merge w theirs", "reset"},
}

// An action is what one side does to a document: up to two writes, each a verb and its fields.
// SIDE stands for the name of the side, so that the two write different values.
type action [2]string

var (
	onExisting = []action{
		{},
		{`update "by": "SIDE"`},
		{`update "by": "both"`},
		{`unset "price": 1`},
		{`delete`},
		{`delete`, `insert "by": "SIDE"`},
		{`update "by": "SIDE"`, `unset "by": 1`},
	}
	onAbsent = []action{{}, {`insert "by": "SIDE"`}, {`insert "by": "both"`}, {`insert "by": "SIDE"`, `delete`}}
)

// nearlyEqual has rows of values that a careless comparison takes for the same. Each is paired
// with the next. The empty text stands for a missing field.
var nearlyEqual = [][]string{
	{`null`, ``, `[]`, `{}`, ``, `""`, `null`, `false`, `0`, ``, `false`},
	{`1`, `{"$numberLong": "1"}`, `1.0`, `1`, `{"$numberDecimal": "1"}`, `{"$numberDecimal": "1.0"}`},
	{`[1]`, `1`, `"1"`, `{"$symbol": "1"}`},
	{`0.0`, `-0.0`, `{"$numberDouble": "NaN"}`, `{"$numberDouble": "Infinity"}`},
	{`0.3`, `0.30000000000000004`},
	{`9007199254740992`, `9007199254740993`},
	{`{"$date": {"$numberLong": "1001"}}`, `{"$date": {"$numberLong": "1000"}}`, `{"$numberLong": "1000"}`},
	{`{"$timestamp": {"t": 1, "i": 1}}`, `{"$timestamp": {"t": 1, "i": 2}}`},
	{`"É"`, `"é"`, `"e\u0301"`, `"e"`, `"e "`, `"e"`, `"E"`},
	{`"` + strings.Repeat(".", 5000) + `a"`, `"` + strings.Repeat(".", 5000) + `b"`},
	{`"0123456789abcdef01234567"`, `{"$oid": "0123456789abcdef01234567"}`},
	{`{"$binary": {"base64": "AQ==", "subType": "00"}}`, `{"$binary": {"base64": "AQ==", "subType": "80"}}`},
	{`{"$regularExpression": {"pattern": "a", "options": ""}}`, `{"$regularExpression": {"pattern": "a", "options": "i"}}`},
	{`[2, 1]`, `[1, 2]`, `[1, 2, 2]`, `[[1, 2], 2]`},
	{`{"a": 1, "b": 2}`, `{"a": 2, "b": 1}`, `{"a": 2, "c": 1}`, `{"a": 2, "c": 1, "_id": 1}`, `{"a": 2, "c": 1, "_id": 2}`},
}

// sides gives a document of items to each pair of actions by the parent and its branch, and three
// of orders to each pair of nearly equal values. Both collections use the same ids.
func (s *script) sides(p parent) {
	base, ours, theirs := nearValues()
	s.add("seed items %d; seed orders %d; import; %s", len(onExisting)*len(onExisting), len(base), p.make)
	s.replaceAll(p.writer, base)
	s.add("%s; checkout b p; start b", p.settle)
	s.replaceAll("b", theirs)
	s.replaceAll(p.writer, ours)
	for round := range len(action{}) {
		s.act("b", round, func(_, column action) action { return column })
		s.act(p.writer, round, func(row, _ action) action { return row })
		s.add("barrier b; %s; diff b", p.settle)
	}
	s.add("preview b; merge b theirs; diff b; %s p 1; preview b; merge b ours; diff b; preview b; merge b theirs; history p", p.back)
	// The branch goes back to its fork, and that is undone. Then the parent is merged, and goes back too.
	s.add("undo b 2; diff b; undo b 1; history b; diff p; preview p; merge p ours")
	s.add("%s p %d; reset main 1", p.back, len(s.find("p").moments)-1)
}

// act makes one side's first or second write to each document of the table.
func (s *script) act(side string, round int, choose func(row, column action) action) {
	var lines []string
	for _, actions := range [][]action{onExisting, onAbsent} {
		for _, row := range actions {
			for _, column := range actions {
				verb, fields, _ := strings.Cut(strings.ReplaceAll(choose(row, column)[round], "SIDE", side), " ")
				lines = append(lines, fmt.Sprintf("%s %s items %s", verb, side, document(len(lines), fields)))
			}
		}
	}
	slices.Sort(lines) // writes of one kind travel together
	for _, line := range lines {
		if !strings.HasPrefix(line, " ") {
			s.add("%s", line)
		}
	}
}

func document(number int, fields string) string {
	return "{" + strings.TrimSuffix(fmt.Sprintf(`"_id": "d%d", %s`, number, fields), ", ") + "}"
}

// nearValues returns the fields of each document at the fork, in the parent and in the branch. The two
// values of a pair meet in each way: fork and branch, parent and branch, and fork and parent.
// They lie at the top, in an embedded document, and in an array.
func nearValues() (base, ours, theirs []string) {
	field := func(place, value string) string {
		if value != "" {
			value = `"v": ` + value
		}
		return fmt.Sprintf(place, value)
	}
	const top, embedded, listed, far = `%s`, `"in": {%s}`, `"in": [{%s}]`, `"far": true`
	for _, row := range nearlyEqual {
		for i, y := range row[1:] {
			x := row[i]
			base = append(base, field(top, x), far, field(listed, x))
			ours = append(ours, field(top, x), field(embedded, x), field(listed, y))
			theirs = append(theirs, field(top, y), field(embedded, y), far)
		}
	}
	return base, ours, theirs
}

func (s *script) replaceAll(sandbox string, fields []string) {
	for i := range fields {
		line := fmt.Sprintf("replace %s orders %s", sandbox, document(i, fields[i]))
		if next, _ := parseStep(line); s.allow(next) == nil { // it may hold that already
			s.add("%s", line)
		}
	}
}

// interruptions puts each thing that can happen between a preview and its merge.
func (s *script) interruptions(p parent) {
	s.add("seed items 30; seed orders 30; import; %s; checkout b,idle p; start b", p.make)
	changeParent := func(collection string) {
		s.change(p.writer, collection)
		s.add("%s", p.settle)
	}
	for _, between := range []func(){
		func() { s.add("diff b,idle; preview idle; fork f b") },
		func() { changeParent("items") },
		func() { s.nudge(p.writer); s.add("%s", p.settle) }, // in a document that the plan has nothing to do with
		func() { s.add("%s p 1", p.back) },
		func() { changeParent("orders"); s.add("%s p 1", p.back) },
		func() { s.add("snapshot p,b; gc") },
		func() { s.change("b", "orders"); s.add("barrier b") },
		func() { s.add("undo b 1") },
		func() { s.add("preview p; merge p ours") },
		func() { s.add("preview idle; merge idle ours") },
	} {
		s.change("b", "items")
		s.add("barrier b; preview b")
		between()
		s.add("merge b theirs")
	}
	s.add("preview idle") // a plan with no changes goes stale too
	changeParent("items")
	s.add("merge idle ours")
	// Last, the engine writes to sandboxes whose capture has stopped.
	s.change("b", "items")
	s.add("barrier b; stop b,%[1]s; preview b; merge b ours; undo b 1; %[2]s p 1; get p", p.writer, p.back)
}

// callers makes each call for several branches at once. A race may need a few tries.
func (s *script) callers() {
	s.add("seed items 30; seed orders 30; import; fork p,q main; checkout r main; start r")
	s.add("checkout a,rival p; checkout b q; checkout c r; start a,rival,b,c")
	for _, winner := range []string{"ours", "theirs", "theirs"} {
		for _, name := range []string{"a", "b", "c", "rival"} {
			s.change(name, "items")
			s.change(name, "orders")
		}
		s.add("barrier a,b,c,rival; diff a,b,c,rival; preview a,b,c,rival; merge a,b,c,rival %s", winner)
	}
	s.add("snapshot p,q,r,a,b,c; undo r,a,b,c 2; reset p,q 0; reset p,q 1; history p,r; diff p,q,r,a,b,c")
	s.add("clear a orders; clear c orders; barrier a,c; undo a,c 1; undo a,c 1") // from an empty collection, and back to it
}

// generations collects garbage under forks from before, at and after a snapshot, and under their own
// forks. Then it discards the branches from the oldest on, so that each gc can remove more.
func (s *script) generations() {
	write := func(sandbox string) {
		s.change(sandbox, "items")
		s.change(sandbox, "orders")
		s.add("barrier %s", sandbox)
	}
	s.add("seed items 30; seed orders 30; import; snapshot main; fork p main; checkout a p; start a")
	write("a")
	s.add("checkout before a; start before; preview a; merge a theirs")
	write("before")
	s.add("checkout grandchild before")
	write("before")
	write("a")
	s.add("snapshot a,before; checkout at a; preview a; merge a theirs")
	write("a")
	s.add("checkout after a")
	s.nudge("a")
	s.add("barrier a; snapshot a,p; gc; diff before,grandchild,at,after; history a,grandchild; get grandchild")
	s.add("discard grandchild; gc; diff before; stop before; discard before; gc; diff at")
	s.add("discard at; gc; diff after; discard after; gc; history a")
	s.add("restart; start a") // capture must still know where it was
	write("a")
	s.add("gc; checkout last a; get last; undo a 1; discard last; stop a; discard a; gc; get p")
}

// sizes takes each operation past the usual batch of 1,000, in updates, deletes and inserts. It
// empties a collection, and makes a snapshot too large for one MongoDB document.
func (s *script) sizes() {
	s.add(`seed items 1050; seed orders 1; import; fork p main; checkout a p; start a; checkout b a; start b
		touch b items; barrier b; diff b; preview b; merge b ours; preview a; merge a ours
		clear b items; barrier b; preview b; merge b theirs; snapshot a; preview a; merge a theirs; reset p 2
		undo b 1; flood b orders 1100; barrier b; snapshot b; gc`)
}

// smallest takes each operation to a project of one document, where counts and LSNs are at their least.
func (s *script) smallest() {
	s.add(`seed items 1; import; snapshot main; checkout a main; start a; insert a items {"_id": "second"}; barrier a
		diff a; preview a; merge a theirs; gc; get main,a; undo a 1; reset main 1; history main,a`)
}
