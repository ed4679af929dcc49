// Mage targets. Each runs the argonbench command of its name; -flags="..." passes any other flag.
package main

import "github.com/argonbench/argonbench/internal/dev/launch"

// Smoke measures one tiny cell; of the baseline unless an engine is selected.
func Smoke(engine, ref, results, resume, flags *string) {
	chain("smoke", engine, ref, results, resume, flags)
}

// Run measures the default matrix of 8 cells.
func Run(engine, ref, results, resume, flags *string) {
	chain("run", engine, ref, results, resume, flags)
}

// Expanded measures the 27-cell matrix, up to a million documents.
func Expanded(engine, ref, results, resume, flags *string) {
	chain("expanded", engine, ref, results, resume, flags)
}

// Freeze runs the chain until the sources are archived.
func Freeze(engine, ref, results, resume, flags *string) {
	chain("freeze", engine, ref, results, resume, flags)
}

// Build runs the chain until the engine's adapter is built.
func Build(engine, ref, results, resume, flags *string) {
	chain("build", engine, ref, results, resume, flags)
}

// Provision runs the chain until MongoDB has started or answered.
func Provision(engine, ref, results, resume, flags *string) {
	chain("provision", engine, ref, results, resume, flags)
}

// Seed runs the chain until the source databases are seeded.
func Seed(engine, ref, results, resume, flags *string) {
	chain("seed", engine, ref, results, resume, flags)
}

// Measure runs the chain until every cell is measured.
func Measure(engine, ref, results, resume, flags *string) {
	chain("measure", engine, ref, results, resume, flags)
}

// Report runs the chain until raw.json and the reports are written.
func Report(engine, ref, results, resume, flags *string) {
	chain("report", engine, ref, results, resume, flags)
}

// Archive runs the chain to its end.
func Archive(engine, ref, results, resume, flags *string) {
	chain("archive", engine, ref, results, resume, flags)
}

func chain(command string, engine, ref, results, resume, flags *string) {
	launch.Command(launch.Options{"engine": engine, "ref": ref, "results": results, "resume": resume, "flags": flags}, command)
}
