package main

import "github.com/argonbench/argonbench/internal/dev/launch"

// Recovery kills an engine that is capturing, and accounts for every write; the baseline unless one is selected.
func Recovery(engine, ref, binary, version, sha256, checksums, kills, rate *string, failover *bool, results, output, resume, flags *string) {
	argv := []string{"recovery"}
	if failover != nil && *failover {
		argv = append(argv, "-failover")
	}
	launch.Command(launch.Options{
		"engine": engine, "ref": ref, "binary": binary, "version": version, "sha256": sha256, "checksums": checksums,
		"kills": kills, "rate": rate, "results": results, "output": output, "resume": resume, "flags": flags,
	}, argv...)
}
