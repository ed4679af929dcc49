package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/bundle/verify"
	"github.com/argonbench/argonbench/internal/source/frozen"
	"github.com/argonbench/argonbench/internal/suite"
	"github.com/argonbench/argonbench/internal/suite/filesync"
)

func declareReproduce(flags *flag.FlagSet) action {
	results, engine := declareResults(flags), declareEngine(flags)
	base := &engineFlags{path: localFlag(flags, "base-engine", "`path` of the base's checkout, for a comparison published without sources", enginePath)}
	flags.StringVar(&base.ref, "base", "", "a `revision` of that checkout")
	localFlag(flags, "binary", "`path` of the release binary, for a recovery run that measured one", absolute)
	declareMongod(flags)
	declareSyncHost(flags)

	return func(ctx context.Context, a *app, args []string) error {
		dir, absErr := filepath.Abs(args[0])
		target := cmp.Or(results.value, defaultResults())
		findings, err := verified(ctx, args[0])
		if err := cmp.Or(absErr, err, checkOutside(dir, target)); err != nil {
			return err
		}
		header := findings.Result.Head()
		if header.Foreign() {
			return errors.New("the bundle is from Argon's own runner, and holds no source to rebuild: use run with the same options")
		}
		if len(findings.Omitted.Sources) == 0 {
			a.sayOnce("The bundle verifies. Its code will now be built and run on this machine, with your rights.")
			if isOtherSuite(ctx, header.Provenance) {
				return a.handOver(ctx, dir, header.Provenance, func() error { return nil })
			}
		} else if header.Suite == filesync.Kind.Name {
			a.sayOnce("The bundle verifies. The commands in its raw.json will now be run on this machine, with your rights.")
		}
		engines, err := reproducedEngines(findings, map[bundle.Side]*engineFlags{bundle.Subject: engine, bundle.Base: base})
		if err != nil {
			return err
		}
		plan, err := reproductionPlan(flags, findings, dir, engines)
		if err != nil {
			return err
		}
		if err := a.start(ctx, plan, target, lastStage); err != nil {
			return err
		}
		return a.summarize(target)
	}
}

// checkOutside keeps a new run from landing in the bundle, which would then no longer verify.
func checkOutside(bundleDir, target string) error {
	bundleDir, _ = filepath.Abs(bundleDir)
	if target, _ := filepath.Abs(target); strings.HasPrefix(target, bundleDir+"/") {
		return usagef("the new bundle would be inside one that it is made from: run this from another directory, or name another place")
	}
	return nil
}

// reproducedEngines takes each engine from the bundle, or from its flags if it was left out.
func reproducedEngines(findings *verify.Findings, given map[bundle.Side]*engineFlags) (map[bundle.Side]suite.Checkout, error) {
	provenance := &findings.Result.Head().Provenance
	engines := map[bundle.Side]suite.Checkout{}
	for _, side := range provenance.Sides() {
		checkout, err := given[side].given()
		if err != nil {
			return nil, err
		}
		if measured, _ := provenance.Of(side); checkout.Path == "" && len(findings.Omitted.Sources) > 0 {
			flags := map[bundle.Side]string{bundle.Subject: "-engine PATH [-ref REV]", bundle.Base: "-base-engine PATH [-base REV]"}
			return nil, usagef("the bundle was published without sources: give %s for %s", flags[side], measured.Label())
		}
		engines[side] = checkout
	}
	return engines, nil
}

func reproductionPlan(flags *flag.FlagSet, findings *verify.Findings, dir string, engines map[bundle.Side]suite.Checkout) (suite.Plan, error) {
	var raw struct{ Config json.RawMessage }
	if err := json.Unmarshal(findings.Raw, &raw); err != nil {
		return suite.Plan{}, fmt.Errorf("raw.json: %w", err)
	}
	header := findings.Result.Head()
	plan, err := newPlan(flags, suite.Kind{Name: header.Suite}, raw.Config, engines)
	plan.Original = &suite.Original{Dir: dir, Record: bundle.Original{
		RawSHA256: frozen.SHA256(findings.Raw), StartedAt: header.StartedAt,
		SuiteSHA256: header.Provenance.Suite.ExecutableSourceSHA256, Binaries: header.Provenance.Binaries(),
		Environment: header.Environment, Figures: findings.Result.Outline().Figures,
	}}
	return plan, err
}
