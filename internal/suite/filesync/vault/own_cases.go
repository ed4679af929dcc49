package vault

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/argonbench/argonbench/internal/page"
)

// A chooser picks what the daily cases work on in a user's vault. Each file and
// folder is picked once, so no case depends on another's outcome.
type chooser struct {
	tree    Tree
	files   []string        // those still free, in order of name
	inside  map[string]int  // how many files each folder holds, at any depth
	beside  map[string]int  // how many files will stay directly in each folder
	folders []string        // those picked
	used    map[string]bool // every name, in lower case
}

// chooseCases follows the generated vault's cases, with folders that hold about
// the same share of the files. A case does without a folder if none suits it.
func chooseCases(tree Tree) []Case {
	c := newChooser(tree)
	total := len(tree.Files)
	topLevel := c.folder(total/10, true)
	renamed := slices.Concat(c.folder(total/10, false), c.folder(total/64, false))
	deleted := c.folder(total/64, false)

	largest := c.file(func(_ string, size int64) int64 { return -size })
	notes := c.notes(10)
	mediumFile := c.file(func(_ string, size int64) int64 { return distance(size, mib) })
	home := path.Dir(notes[0]) // no case removes it

	renames := []Op{c.move(notes[5], home), c.move(notes[6], home)}
	for _, folder := range renamed {
		renames = append(renames, Op{Kind: MoveFolder, Path: folder, To: c.newName(path.Dir(folder), "Renamed folder")})
	}
	steps := []Step{
		{create(c.newName(home, "A new idea.md"))},
		{extend(notes[0], "morning")},
		append(Step{
			extend(notes[0], "noon"), extend(notes[1], "noon"), extend(notes[2], "noon"), {Kind: DeleteFile, Path: notes[3]},
		}, deletions(DeleteFolder, deleted)...),
		{
			{Kind: MakeFolder, Path: c.newName(".", "An empty folder")},
			create(c.newName(home, "A new day.md")), create(c.newName(".", "A new list.md")),
		},
		{c.move(notes[4], home)},
		renames,
		c.clearOut(topLevel, total/10, notes[9]),
		deletions(DeleteFile, notes[7:9]),
		{c.move(largest, home)},
		{extend(notes[0], "evening"), extend(notes[1], "evening"), extend(mediumFile, "evening")},
	}
	cases := make([]Case, len(steps))
	for i, step := range steps {
		cases[i] = Case{Name: c.describe(step), Steps: []Step{step}}
	}
	return cases
}

func newChooser(tree Tree) *chooser {
	c := &chooser{
		tree: tree, files: slices.Sorted(maps.Keys(tree.Files)),
		inside: map[string]int{}, beside: map[string]int{}, used: map[string]bool{},
	}
	for _, name := range c.files {
		c.beside[path.Dir(name)]++
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			c.inside[folder]++
		}
	}
	for _, name := range slices.AppendSeq(slices.Clone(c.files), maps.Keys(tree.Folders)) {
		c.used[strings.ToLower(name)] = true
	}
	return c
}

// folder picks the folder whose number of files is nearest to want, or none. It takes
// at most a third of the vault, since tools stop to ask before they delete much more.
func (c *chooser) folder(want int, topLevel bool) []string {
	most := min(len(c.tree.Files)/3, len(c.files)-leastOwnFiles)
	fit := slices.DeleteFunc(slices.Sorted(maps.Keys(c.inside)), func(folder string) bool {
		overlaps := func(picked string) bool { return within(folder, picked) || within(picked, folder) }
		return c.inside[folder] > most || topLevel && strings.Contains(folder, "/") || slices.ContainsFunc(c.folders, overlaps)
	})
	if len(fit) == 0 {
		return nil
	}
	best := slices.MinFunc(fit, func(a, b string) int {
		return cmp.Compare(distance(c.inside[a], want), distance(c.inside[b], want))
	})
	c.folders = append(c.folders, best)
	c.files = slices.DeleteFunc(c.files, func(name string) bool { return within(name, best) })
	return []string{best}
}

// file picks the free file of the least cost. It prefers one that is not the last
// in its folder, because tools disagree on what becomes of a folder left empty.
func (c *chooser) file(cost func(name string, size int64) int64) string {
	const lastInFolder = 1 << 50
	weigh := func(name string) int64 {
		if folder := path.Dir(name); folder != "." && c.beside[folder] < 2 {
			return cost(name, c.tree.Files[name].Size()) + lastInFolder
		}
		return cost(name, c.tree.Files[name].Size())
	}
	best := slices.MinFunc(c.files, func(a, b string) int { return cmp.Compare(weigh(a), weigh(b)) })
	c.beside[path.Dir(best)]--
	c.files = slices.DeleteFunc(c.files, func(name string) bool { return name == best })
	return best
}

// notes picks Markdown files of a typical size, and others if those run out.
func (c *chooser) notes(n int) (picked []string) {
	const notMarkdown = 1 << 52
	var sizes []int64
	for _, name := range c.files {
		sizes = append(sizes, c.tree.Files[name].Size())
	}
	slices.Sort(sizes)
	for range n {
		picked = append(picked, c.file(func(name string, size int64) int64 {
			if !strings.EqualFold(path.Ext(name), ".md") {
				return notMarkdown + size
			}
			return distance(size, sizes[len(sizes)/2])
		}))
	}
	return picked
}

// clearOut deletes the folder, or if there is none, spare and up to n-1 other files.
func (c *chooser) clearOut(folder []string, n int, spare string) Step {
	const most = 200
	if folder != nil {
		return deletions(DeleteFolder, folder)
	}
	names := []string{spare}
	for _, name := range c.files {
		if len(names) < min(n, most) && c.beside[path.Dir(name)] > 1 {
			c.beside[path.Dir(name)]--
			names = append(names, name)
		}
	}
	return deletions(DeleteFile, names)
}

// move takes a file to folder, or to the top if it is there already.
func (c *chooser) move(name, folder string) Op {
	if path.Dir(name) == folder {
		folder = "."
	}
	return Op{Kind: MoveFile, Path: name, To: c.newName(folder, path.Base(name))}
}

// newName returns a path in folder that nothing has, even if case is ignored.
func (c *chooser) newName(folder, base string) string {
	name := path.Join(folder, base)
	for n := 2; c.used[strings.ToLower(name)]; n++ {
		name = path.Join(folder, fmt.Sprint("Entry ", n, path.Ext(base)))
	}
	c.used[strings.ToLower(name)] = true
	return name
}

// describe says what a step does, by counts and sizes alone.
func (c *chooser) describe(step Step) string {
	var parts []string
	for _, kind := range []OpKind{MakeFolder, CreateNote, Append, MoveFile, MoveFolder, DeleteFile, DeleteFolder} {
		count, files, size := 0, 0, int64(0)
		for _, op := range step {
			if op.Kind == kind {
				count, files, size = count+1, files+c.inside[op.Path], size+c.tree.Files[op.Path].Size()
			}
		}
		verb, ofFolders := strings.CutSuffix(string(kind), " folder")
		switch {
		case count == 0:
		case kind == MakeFolder:
			parts = append(parts, "make an empty folder")
		case kind == CreateNote:
			parts = append(parts, "create "+page.Plural(count, "note"))
		case ofFolders:
			parts = append(parts, fmt.Sprintf("%s %s (%s)", verb, page.Plural(count, "folder"), page.Plural(files, "file")))
		default:
			parts = append(parts, fmt.Sprintf("%s %s (%s)", verb, page.Plural(count, "file"), page.Bytes(size)))
		}
	}
	return strings.Join(parts, ", ")
}

func deletions(kind OpKind, names []string) (step Step) {
	for _, name := range names {
		step = append(step, Op{Kind: kind, Path: name})
	}
	return step
}

func distance[N int | int64](a, b N) N { return max(a-b, b-a) }
