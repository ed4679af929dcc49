package main

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/dev/testkit"
)

func TestNoLongTestIsLeftOut(t *testing.T) {
	root := os.DirFS(testkit.Root())
	testkit.Must(t, fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, "_test.go") && !slices.Contains(longTests, "./"+path.Dir(name)) &&
			strings.Contains(testkit.Read(t, testkit.Root(), name), "testing."+"Short()") {
			t.Errorf("%s has a test that mage test would never run: add its package to longTests", name)
		}
		return err
	}))
}
