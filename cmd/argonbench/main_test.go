package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/cli"
)

// Only this package links the source in, so no other's test shows that a binary has it.
func TestTheBinaryCarriesItsSource(t *testing.T) {
	var out strings.Builder
	code := cli.Run(t.Context(), []string{"version"}, nil, &out, &out)
	if code != 0 || !regexp.MustCompile(`source [0-9a-f]{64}`).MatchString(out.String()) {
		t.Errorf("version ends with %d: %s", code, &out)
	}
}
