package main

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
)

func TestEachTaskHasATarget(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testkit.Root(), "magefiles", "targets*.go"))
	testkit.Must(t, err)
	var launched []string
	for _, path := range paths {
		for _, call := range regexp.MustCompile(`(?s)launch\.Task\(.*?, "([\w-]+)"\)`).FindAllStringSubmatch(testkit.Read(t, "", path), -1) {
			launched = append(launched, call[1])
		}
	}
	if slices.Sort(launched); !slices.Equal(launched, slices.Sorted(maps.Keys(tasks))) {
		t.Errorf("the targets launch %v, and the tasks are %v", launched, slices.Sorted(maps.Keys(tasks)))
	}
}
