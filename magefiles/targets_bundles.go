package main

import (
	"strings"

	"github.com/argonbench/argonbench/internal/dev/launch"
)

// Verify checks a bundle's checksums, sources, samples, reports and signature.
func Verify(dir string, engine, ref, signers, flags *string) {
	launch.Command(launch.Options{"engine": engine, "ref": ref, "signers": signers, "flags": flags}, "verify", dir)
}

// Show renders a bundle afresh from its raw.json, or the finished cells of a live or stopped run.
func Show(dir string, format, flags *string) {
	launch.Command(launch.Options{"format": format, "flags": flags}, "show", dir)
}

// Sign verifies a bundle, and signs its checksums with an SSH key.
func Sign(dir string, key, flags *string) {
	launch.Command(launch.Options{"key": key, "flags": flags}, "sign", dir)
}

// Reproduce rebuilds a bundle's recorded source and measures it again; this runs the bundle's code.
func Reproduce(dir string, engine, ref, results, flags *string) {
	launch.Command(launch.Options{"engine": engine, "ref": ref, "results": results, "flags": flags}, "reproduce", dir)
}

// Publish verifies a bundle, and copies it without its logs to results/published.
func Publish(dir string, flags *string) {
	launch.Command(launch.Options{"flags": flags}, "publish", dir)
}

// Merge joins shards, given as A,B,C, into a new bundle.
func Merge(out, shards string) {
	launch.Command(launch.Options{"results": &out}, append([]string{"merge"}, strings.Split(shards, ",")...)...)
}

// Clean removes the fixtures that a killed run left, by its ledger.
func Clean(dir string) { launch.Command(nil, "clean", dir) }

// Version prints the suite's commit and source hash.
func Version() { launch.Command(nil, "version") }
