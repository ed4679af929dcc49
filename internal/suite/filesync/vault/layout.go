package vault

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const maxDepth = 6

// An area is a folder and all that is generated below it.
type area struct {
	root    string
	folders int // the root included
	files   [classCount]int
}

// The areas that the daily cases work on.
const (
	notes       = "Notes"
	projects    = "Projects"
	archive     = "Archive"
	drafts      = "Journal/Drafts"
	clippings   = "Reading/Clippings"
	attachments = "Attachments"
)

var fullAreas = []area{
	{notes, 150, [...]int{420, 10, 0}},
	{projects, 72, [...]int{179, 9, 2}},
	{archive, 75, [...]int{184, 9, 2}},
	{"Journal", 110, [...]int{300, 0, 0}},
	{drafts, 11, [...]int{30, 0, 0}},
	{"Reading", 120, [...]int{290, 20, 2}},
	{clippings, 12, [...]int{30, 0, 0}},
	{attachments, 60, [...]int{47, 40, 12}},
	{"Research", 165, [...]int{400, 12, 2}},
}

var fewAreas = []area{
	{notes, 3, [...]int{18, 1, 0}},
	{projects, 2, [...]int{4, 0, 0}},
	{archive, 2, [...]int{3, 1, 0}},
	{"Journal", 1, [...]int{2, 0, 0}},
	{drafts, 1, [...]int{2, 0, 0}},
	{"Reading", 1, [...]int{2, 0, 0}},
	{clippings, 1, [...]int{2, 0, 0}},
	{attachments, 1, [...]int{1, 1, 2}},
}

var fileNames = [classCount]string{"note-%04d.md", "document-%03d.md", "recording-%02d.bin"}

// A layout is a new vault, with its files listed by area and class.
type layout struct {
	profile Profile
	tree    Tree
	paths   map[string][classCount][]string
	made    [classCount]int64
	random  *rand.PCG // a fixed algorithm, so the names never change
}

func (p Profile) layout() *layout {
	l := &layout{profile: p, tree: NewTree(), paths: map[string][classCount][]string{}, random: rand.NewPCG(1, 2)}
	for _, a := range p.areas {
		l.fill(a, l.grow(a))
	}
	return l
}

// grow hangs each folder under a random earlier one, which nests them unevenly.
func (l *layout) grow(a area) []string {
	folders := []string{a.root}
	for len(folders) < a.folders {
		if parent := l.pick(folders); strings.Count(parent, "/")+1 < maxDepth {
			folders = append(folders, fmt.Sprintf("%s/topic-%03d", parent, len(folders)))
		}
	}
	return folders
}

// fill gives every folder one file, and scatters the rest.
func (l *layout) fill(a area, folders []string) {
	var paths [classCount][]string
	placed := 0
	for class, count := range a.files {
		for range count {
			folder := l.pick(folders)
			if placed < len(folders) {
				folder = folders[placed]
			}
			paths[class] = append(paths[class], l.add(folder, class))
			placed++
		}
	}
	l.paths[a.root] = paths
}

func (l *layout) add(folder string, class int) string {
	p, index := l.profile, l.made[class]
	l.made[class]++
	path := folder + "/" + fmt.Sprintf(fileNames[class], index)
	l.tree.Put(path, File{
		bodySize: p.size(p.classes[class], index, p.count(class)),
		seed:     uint64(class)<<32 | uint64(index),
		zeros:    p.zeros,
	})
	return path
}

func (l *layout) pick(folders []string) string {
	return folders[l.random.Uint64()%uint64(len(folders))]
}

// spare returns an area's nth file of a class, counted from the last. Those
// share their folders, so to take one away leaves no folder empty.
func (l *layout) spare(root string, class, n int) string {
	paths := l.paths[root][class]
	return paths[len(paths)-1-n]
}

func (p Profile) count(class int) (n int64) {
	for _, a := range p.areas {
		n += int64(a.files[class])
	}
	return n
}
