package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyPinnedProgramsAreFetched(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "mongod"), []byte("#!/bin/sh\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	if err := fetch("mongod", true); err != nil {
		t.Errorf("a mongod on PATH was not found: %v", err)
	}
	if err := fetch("other", false); err == nil || !strings.Contains(err.Error(), "no pinned program") {
		t.Errorf("another program gives %v", err)
	}
}
