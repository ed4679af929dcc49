// Package hazard tries a sync tool on the situations in which users have
// reported losing notes.
package hazard

import (
	"os"
	"time"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
)

// A Hazard is one situation. It starts from two synced vaults of a few notes.
type Hazard struct {
	ID, Title string
	play      func(*scene)
}

const (
	original = vault.Original
	replica  = vault.Replica

	note = "Notes/plan.md" // the one that most hazards work on

	nfc = "caf\u00e9"
	nfd = "cafe\u0301"
)

// remoteTick is the step of WebDAV's times. An edit that is uploaded sooner may keep the
// remote's time too, and then the outcome depends on the machine's speed.
var remoteTick = time.Second

// All lists the hazards.
var All = []Hazard{
	{"same-size-edit", "an edit that keeps the size", func(s *scene) {
		time.Sleep(remoteTick)
		s.write(original, note, vault.Noise(100, noteSize))
		s.spread(original)
	}},
	{"same-size-and-time-edit", "an edit that keeps size and time", func(s *scene) {
		before, err := os.Stat(s.path(original, note))
		s.write(original, note, vault.Noise(100, noteSize))
		if s.ok(err) {
			s.ok(os.Chtimes(s.path(original, note), time.Time{}, before.ModTime()))
		}
		s.spread(original)
	}},
	{"no-change", "a sync with no change", noChange},
	{"deleted-note", "a deleted note stays deleted", func(s *scene) {
		s.remove(original, note)
		s.spread(original)
		s.spread(original)
	}},
	{"empty-then-filled", "an empty file, later filled", func(s *scene) {
		s.write(original, "Notes/new.md", vault.Text(""))
		s.spread(original)
		s.finding = s.judge() // the empty file must arrive too
		s.write(original, "Notes/new.md", vault.Text("Now it says something.\n"))
		s.spread(original)
	}},
	{"cut-to-empty", "a file cut to empty", func(s *scene) {
		s.write(original, note, vault.Text(""))
		s.spread(original)
	}},
	{"special-names", `% # ? + " and spaces in names`, func(s *scene) {
		s.writeNamed("100%.md", "a%20b.md", "#tag.md", "why?.md", "c++.md", `"quoted".md`, "two  words.md", `a % # ? + " folder/in it.md`)
		s.spread(original)
	}},
	{"unicode-names", "NFC and NFD names", func(s *scene) {
		s.writeNamed(nfc+" composed.md", nfd+" decomposed.md", nfd+" folder/in it.md")
		s.spread(original)
		s.spread(original)
	}},
	{"case-rename", "a rename of case only", func(s *scene) {
		s.rename(original, note, "Notes/Plan.md")
		s.spread(original)
	}},
	{"folder-case-rename", "a folder's rename of case only", func(s *scene) {
		s.renameFolder(original, "Notes", "notes")
		s.spread(original)
		s.spread(original)
	}},
	{"replica-edit", "an edit on the replica", func(s *scene) {
		s.write(replica, note, vault.Text("Rewritten on the replica.\n"))
		s.spread(replica)
	}},
	{"conflict", "edits on both sides", conflict},
	{"kill", "a kill in mid-sync, then a second try", kill},
}

func noChange(s *scene) {
	s.moved = 0
	s.spread(original)
	switch {
	case s.stopped():
	case s.pair.KeepsRunning():
		s.finding = Result{Outcome: NotTested, Detail: "a tool that keeps running cannot be told to sync"}
	case s.uncounted:
		s.finding = Result{Outcome: NotTested, Detail: "only the built-in service and a hub count what is transferred"}
	case s.moved >= noteSize: // less is the protocol's own talk
		s.finding = Result{Outcome: Wasteful, Detail: page.Bytes(s.moved) + " moved, though nothing had changed"}
	}
}

// conflict lets the tool settle it in any way, by a merge or a copy, that
// keeps both versions.
func conflict(s *scene) {
	for _, side := range vault.Sides {
		line := "\nOnly the " + string(side) + " has this line."
		s.apply(side, vault.Op{Kind: vault.Append, Path: note, Text: line})
		s.versions = append(s.versions, version{"the " + string(side) + "'s version", []byte(line)})
	}
	delete(s.want.Files, note)
	s.extrasAllowed = true
	s.sync(original, replica, original, replica)
}

func kill(s *scene) {
	const size = 2 << 20
	for i, name := range []string{"a.bin", "b.bin", "c.bin", "d.bin"} {
		s.write(original, "Notes/"+name, vault.Noise(uint64(200+i), size))
	}
	if !s.pair.KeepsRunning() { // or this would wait until the replica has the files
		s.sync(original)
	}
	s.interrupt(replica, 3*size/2)
	s.spread(replica)
}
