package vault

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// CaseCount is the number of daily cases.
const CaseCount = 10

// A Case is one of the small edits that make up a day's use.
type Case struct {
	Name  string
	Steps []Step // one after another
}

// A Step is one operation, or several that run concurrently.
type Step []Op

// An Op is one change to a vault.
type Op struct {
	Kind OpKind
	Path string
	To   string // where a move ends
	Text string // what is created or appended
	// Done, if set, receives the operation's result. In a step of several
	// operations it is called concurrently.
	Done func(OpResult)
}

// An OpResult says how an operation went.
type OpResult struct {
	Op   Op
	Took time.Duration
	Err  error
}

// An OpKind is what an operation does.
type OpKind string

// The kinds of operation.
const (
	CreateNote   OpKind = "create"
	Append       OpKind = "append to"
	MakeFolder   OpKind = "make folder"
	DeleteFile   OpKind = "delete"
	DeleteFolder OpKind = "delete folder"
	MoveFile     OpKind = "move"
	MoveFolder   OpKind = "rename folder"
)

func (op Op) String() string {
	if op.To != "" {
		return fmt.Sprintf("%s %s to %s", op.Kind, op.Path, op.To)
	}
	return fmt.Sprintf("%s %s", op.Kind, op.Path)
}

// Ops returns the operations of all the steps.
func (c Case) Ops() []Op { return slices.Concat(c.Steps...) }

// Notify returns a copy of the case whose operations all report to done.
func (c Case) Notify(done func(OpResult)) Case {
	watched := Case{Name: c.Name}
	for _, step := range c.Steps {
		step = slices.Clone(step)
		for i := range step {
			step[i].Done = done
		}
		watched.Steps = append(watched.Steps, step)
	}
	return watched
}

func (l *layout) cases() []Case {
	note := func(n int) string { return l.spare(notes, small, n) }
	return []Case{
		{"create a note", []Step{{create(notes + "/idea.md")}}},
		{"append to a note", []Step{{extend(note(0), "morning")}}},
		{"three appends, delete a file and a folder", []Step{{
			extend(note(0), "noon"), extend(note(1), "noon"), extend(note(2), "noon"),
			{Kind: DeleteFile, Path: note(3)},
			{Kind: DeleteFolder, Path: clippings},
		}}},
		{"make an empty folder, create two notes", []Step{{
			{Kind: MakeFolder, Path: "Someday"}, create("Journal/today.md"), create("Reading/list.md"),
		}}},
		{"move a note", []Step{{move(note(4), "Journal")}}},
		{"move two notes, rename two folders", []Step{{
			move(note(5), "Journal"), move(note(6), "Reading"),
			{Kind: MoveFolder, Path: projects, To: "Work"},
			{Kind: MoveFolder, Path: drafts, To: "Journal/Essays"},
		}}},
		{"delete a top-level folder", []Step{{{Kind: DeleteFolder, Path: archive}}}},
		{"delete two notes", []Step{{{Kind: DeleteFile, Path: note(7)}, {Kind: DeleteFile, Path: note(8)}}}},
		{"move a large file", []Step{{move(l.spare(attachments, large, 0), "Reading")}}},
		{"three appends, one to a medium file", []Step{{
			extend(note(1), "evening"), extend(note(9), "evening"), extend(l.spare(notes, medium, 0), "evening"),
		}}},
	}
}

func create(name string) Op {
	line := "A line of " + name + ".\n"
	return Op{Kind: CreateNote, Path: name, Text: strings.Repeat(line, kib/len(line)+1)[:kib-1] + "."}
}

func extend(name, when string) Op {
	return Op{Kind: Append, Path: name, Text: fmt.Sprintf("\nAdded to %s this %s.", path.Base(name), when)}
}

func move(name, folder string) Op {
	return Op{Kind: MoveFile, Path: name, To: folder + "/" + path.Base(name)}
}
