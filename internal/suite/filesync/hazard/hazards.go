package hazard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Hazard is a program with a name. It works on folders of its own, whose names
// start with its id, so that several hazards can be played as one program.
type Hazard struct {
	ID, Title string
	Steps     []Step
}

// All lists the hazards.
var All = slices.Concat(oddities(), rivalries(), faults())

// Named returns the hazard with that id.
func Named(id string) (h Hazard, found bool) {
	i := slices.IndexFunc(All, func(h Hazard) bool { return h.ID == id })
	if i < 0 {
		return Hazard{}, false
	}
	return All[i], true
}

// twoNotes gives both vaults a folder with the note that a hazard works on, and a bystander.
const twoNotes = "write original @/note.md; write original @/other.md; sync original; sync replica; "

// shortIDs name the best-known of the enumerated hazards.
var shortIDs = map[string]string{
	"edit-vs-edit": "conflict", "nothing-vs-edit": "replica-edit", "delete-vs-nothing": "deleted-note", "kill-download-new": "kill",
}

// define makes a hazard of steps with semicolons between them, in which @ is its folder.
func define(id, title, program string) Hazard {
	id = cmp.Or(shortIDs[id], id)
	steps, err := Parse(strings.NewReplacer("@", id, ";", "\n").Replace(program))
	if err != nil {
		panic(fmt.Sprintf("hazard %s: %v", id, err))
	}
	return Hazard{id, title, steps}
}

// oddities are the edits and names that no enumeration yields.
func oddities() []Hazard {
	notes := func(names ...string) (program string) {
		for _, name := range names {
			program += fmt.Sprintf("write original %q; ", "@/"+name)
		}
		return program
	}
	return []Hazard{
		define("same-size-edit", "an edit that keeps the size", twoNotes+"rewrite original @/note.md"),
		define("same-size-and-time-edit", "an edit that keeps size and time", twoNotes+"sneak original @/note.md"),
		define("no-change", "a sync with no change", "attach original @/note.md; sync original; sync replica; idle original; idle replica"),
		define("empty-then-filled", "an empty file, later filled", "empty original @/note.md; settle; write original @/note.md"),
		define("cut-to-empty", "a file cut to empty", twoNotes+"empty original @/note.md"),
		define("special-names", `% # ? + " and spaces in names`,
			notes("100%.md", "a%20b.md", "#tag.md", "why?.md", "c++.md", `"quoted".md`, "two  words.md", `a % # ? + " folder/in it.md`)),
		define("unicode-names", "NFC and NFD names", notes("caf\u00e9 composed.md", "cafe\u0301 decomposed.md", "cafe\u0301 folder/in it.md")),
		define("case-rename", "a rename of case only", twoNotes+"move original @/note.md @/Note.md"),
		define("folder-case-rename", "a folder's rename of case only",
			"write original @/plans/note.md; sync original; sync replica; move original @/plans @/Plans"),
		define("swap", "two notes swap names",
			twoNotes+"move original @/note.md @/swap.md; move original @/other.md @/note.md; move original @/swap.md @/other.md"),
		define("same-new-note", "both devices make a note of one name", twoNotes+"write original @/today.md; write replica @/today.md"),
		define("same-new-name", "both devices give unlike notes one name",
			twoNotes+"move original @/note.md @/best.md; move replica @/other.md @/best.md"),
		define("deleted-then-restored", "a deleted note is restored, with its older time",
			twoNotes+"delete original @/note.md; settle; restore replica @/note.md"),
		define("deleted-then-written", "a deleted note is written anew",
			twoNotes+"delete original @/note.md; settle; write original @/note.md"),
		define("two-conflicts", "a second conflict on one note",
			twoNotes+"write original @/note.md; write replica @/note.md; settle; write original @/note.md; write replica @/note.md"),
		define("file-or-folder", "one device makes a file, and the other a folder of its name",
			"write original @/plans; write replica @/plans/note.md; sync original"),
	}
}

// rivalries enumerates what two devices can do to one note before either has synced. The original syncs first.
func rivalries() (hazards []Hazard) {
	actions := []struct{ id, title, step string }{
		{"nothing", "does nothing", ""},
		{"edit", "edits a note", "write SIDE @/note.md"},
		{"restore", "restores an older version", "restore SIDE @/note.md"},
		{"delete", "deletes a note", "delete SIDE @/note.md"},
		{"rename", "renames a note", "move SIDE @/note.md @/SIDE.md"},
		{"add", "adds a note to the folder", "write SIDE @/SIDE.md"},
		{"delete-folder", "deletes the folder", "delete SIDE @"},
		{"rename-folder", "renames the folder", "move SIDE @ @.SIDE"},
	}
	for _, a := range actions {
		for _, b := range actions {
			if a.step+b.step == "" {
				continue
			}
			program := twoNotes + strings.ReplaceAll(a.step, "SIDE", "original") + ";" + strings.ReplaceAll(b.step, "SIDE", "replica")
			hazards = append(hazards, define(a.id+"-vs-"+b.id, "the original "+a.title+", the replica "+b.title, program))
		}
	}
	return hazards
}

// faults enumerates each kind of trouble at each kind of request.
func faults() (hazards []Hazard) {
	const sent = "; sync original"
	requests := []struct{ id, title, before, request, path string }{
		{"upload-new", "the upload of a new note", "write original @/new.md", "original upload 1", "@/new.md"},
		{"upload-edit", "the upload of an edit", "write original @/note.md", "original upload 1", "@/note.md"},
		{"download-new", "the download of a new note", "attach original @/new.md" + sent, "replica download 1", "@/new.md"},
		{"download-edit", "the download of an edit", "attach original @/note.md" + sent, "replica download 1", "@/note.md"},
		{"download-rival", "the download of a rival edit", "write replica @/note.md; attach original @/note.md" + sent, "replica download 1", "@/note.md"},
		{"deletion", "a deletion", "delete original @/note.md", "original deletion 1", "@/note.md"},
		{"listing", "the first listing", "delete original @/note.md" + sent, "replica listing 1", "@/note.md"},
		{"later-listing", "a later listing", "write original @/note.md" + sent, "replica listing 2", "@/note.md"},
	}
	for _, trouble := range []struct{ verb, title string }{
		{"hold", "an edit during "}, // first, since several real tools lose one, and a short audit may not get to the last
		{"fail", "the service fails "}, {"cut", "the connection breaks in "}, {"kill", "a kill in "},
	} {
		for _, r := range requests {
			program := twoNotes + r.before + "; " + trouble.verb + " " + r.request
			if trouble.verb == "hold" {
				program += " " + r.path
			}
			hazards = append(hazards, define(trouble.verb+"-"+r.id, trouble.title+r.title, program))
		}
	}
	return hazards
}
