package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle/publish"
	"github.com/argonbench/argonbench/internal/bundle/verify"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/runner"
	"github.com/argonbench/argonbench/internal/study"
)

func bundleCommands() []command {
	return []command{{
		name: "verify", args: "DIR", summary: "check a bundle's checksums, sources, samples and reports",
		examples: []string{"verify results/20260102T030405Z", "verify DIR -engine ../argon -ref v2.1.2", "verify DIR -expect-go 1.26.6"},
		declare:  declareVerify,
	}, {
		name: "reproduce", args: "DIR", summary: "rebuild a bundle's recorded source and measure it again; this runs the bundle's code",
		examples: []string{"reproduce results/published/baseline-default", "reproduce DIR -engine ../argon -ref v2.1.2"},
		declare:  declareReproduce,
	}, {
		name: "publish", args: "DIR", summary: "verify a bundle, and copy it without its logs to " + publish.Dir,
		examples: []string{"publish results/20260102T030405Z", "publish DIR -without-sources"},
		declare:  declarePublish,
	}, {
		name: "merge", args: "DIR...", summary: "join the bundles of every shard into one",
		examples: []string{"merge -results results/whole results/shard-1 results/shard-2"},
		declare:  declareMerge,
	}, {
		name: "clean", args: "DIR", summary: "remove the fixtures that a killed run left, by its ledger",
		examples: []string{"clean results/20260102T030405Z"},
		declare:  func(*flag.FlagSet) action { return clean },
	}}
}

func declareVerify(flags *flag.FlagSet) action {
	var expect verify.Expectations
	engine := declareEngine(flags)
	// An empty value is refused, so that an unset variable in CI cannot turn a check off.
	expectation := func(name, usage, pattern, form string, value *string) {
		flags.Func(name, usage, func(text string) error {
			if *value = strings.ToLower(strings.TrimSpace(text)); !regexp.MustCompile(pattern).MatchString(*value) {
				return fmt.Errorf("expected %s", form)
			}
			return nil
		})
	}
	const hash, hashForm = `^[0-9a-f]{7,40}$`, "7 to 40 hexadecimal digits"
	expectation("expect-engine-commit", "fail unless the engine was exactly this `commit`", hash, hashForm, &expect.EngineCommit)
	expectation("expect-suite-commit", "fail unless the suite was exactly this `commit`", hash, hashForm, &expect.SuiteCommit)
	expectation("expect-go", "fail unless this `version` of Go built both", `^(go)?\d`, "a version such as 1.26.6", &expect.Go)
	return func(ctx context.Context, a *app, args []string) (err error) {
		if expect.Checkout, err = engine.given(); err != nil {
			return err
		}
		if err := study.Refuse(args[0]); err != nil {
			return err
		}
		findings := verify.Bundle(ctx, args[0], runner.Kinds)
		findings.Expect(ctx, expect)
		a.printLines("ok", findings.Held)
		a.printLines("not checked", findings.Unchecked)
		a.printLines("WRONG", findings.Wrong)
		if len(findings.Wrong) > 0 {
			return fmt.Errorf("%s does not verify: %s", args[0], page.Plural(len(findings.Wrong), "problem"))
		}
		outline := findings.Result.Outline()
		fmt.Fprintf(a.stdout, "\n%s\n", page.Printable(fmt.Sprintf("Verified: %s; %s.", outline.Subject, outline.Scope)))
		return nil
	}
}

// verified checks a bundle that a command is about to use.
func verified(ctx context.Context, dir string) (*verify.Findings, error) {
	if err := study.Refuse(dir); err != nil {
		return nil, err
	}
	findings := verify.Bundle(ctx, dir, runner.Kinds)
	return findings, findings.Err()
}

func (a *app) printLines(label string, lines []string) {
	const most = 200
	for _, line := range lines[:min(len(lines), most)] {
		fmt.Fprintf(a.stdout, "%-12s %.600s\n", label, page.Printable(line))
	}
	if len(lines) > most {
		fmt.Fprintf(a.stdout, "%-12s and %d more\n", label, len(lines)-most)
	}
}

func declarePublish(flags *flag.FlagSet) action {
	withoutSources := flags.Bool("without-sources", false, "leave out the archives and the patch, for code that may not be passed on")
	return func(ctx context.Context, a *app, args []string) error {
		source, absErr := filepath.Abs(args[0])
		findings, err := verified(ctx, args[0])
		if err := cmp.Or(absErr, err, runner.CheckOutside(source, publish.Dir)); err != nil {
			return err
		}
		target := filepath.Join(publish.Dir, filepath.Base(source))
		if err := publish.Copy(ctx, source, target, findings.Omitted, *withoutSources); err != nil {
			return err
		}
		if err := publish.WriteIndex(publish.Dir, runner.Kinds); err != nil {
			return fmt.Errorf("%s is published, but the index is not up to date: %w", target, err)
		}
		fmt.Fprintf(a.stdout, "Verified, published and indexed:\n%s\n", target)
		return nil
	}
}
