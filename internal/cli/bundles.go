package cli

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"strings"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/result/render"
	"github.com/argonbench/argonbench/internal/result/sign"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/result/publish"
	"github.com/argonbench/argonbench/internal/result/verify"
	"github.com/argonbench/argonbench/internal/runner"
	"github.com/argonbench/argonbench/internal/study"
)

func bundleCommands() []command {
	return []command{{
		name: "verify", args: "DIR", summary: "check a bundle's checksums, sources, samples, reports and signature",
		examples: []string{"verify results/20260102T030405Z", "verify DIR -engine ../argon -ref v2.1.2", "verify DIR -expect-go 1.26.6", "verify artifact.zip -signers ~/.ssh/allowed_signers"},
		declare:  declareVerify,
	}, {
		name: "show", args: "DIR", summary: "render a bundle afresh from its raw.json, or the finished cells of a live or stopped run",
		examples: []string{"show results/20260102T030405Z", "show DIR -format json", "show artifact.zip -format html > report.html"},
		declare:  declareShow,
	}, {
		name: "sign", args: "DIR", summary: "verify a bundle, and sign its checksums with an SSH key",
		examples: []string{"sign results/20260102T030405Z -key ~/.ssh/id_ed25519"},
		declare:  declareSign,
	}, {
		name: "reproduce", args: "DIR", summary: "rebuild a bundle's recorded source and measure it again; this runs the bundle's code",
		examples: []string{"reproduce results/published/baseline-default-2", "reproduce DIR -engine ../argon -ref v2.1.2"},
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
	signers := localFlag(flags, "signers", "fail unless a key in this allowed_signers `file` signed the bundle", absolute)
	return func(ctx context.Context, a *app, args []string) (err error) {
		if signers.value != "" {
			if expect.Signers, err = sign.ReadSigners(signers.value); err != nil {
				return err
			}
		}
		if expect.Checkout, err = engine.given(); err != nil {
			return err
		}
		if err := study.Refuse(args[0]); err != nil {
			return err
		}
		findings, remove := verify.Open(ctx, args[0], runner.Kinds)
		defer remove()
		if findings.OtherFormat {
			return findings.Err()
		}
		findings.Expect(ctx, expect)
		a.printLines("ok", findings.Held)
		a.printLines("not checked", findings.Unchecked)
		a.printLines("WRONG", findings.Wrong)
		if len(findings.Wrong) > 0 {
			return fmt.Errorf("%s does not verify: %s", args[0], page.Plural(len(findings.Wrong), "problem"))
		}
		a.printIdentity(findings)
		return nil
	}
}

// printIdentity says what raw.json holds, so that a reader need not take it from a report.
func (a *app) printIdentity(findings *verify.Findings) {
	outline, provenance := findings.Result.Outline(), findings.Result.Head().Provenance
	say := func(label, text string) { a.printLines(label, []string{text}) }
	fmt.Fprintln(a.stdout)
	say("subject", outline.Subject)
	if engine := provenance.Engine; engine != nil {
		say("commit", commitOf(engine.Source))
	}
	if base := provenance.Base; base != nil {
		say("base commit", commitOf(base.Source))
	}
	if provenance.Suite.GitHead != "" {
		say("suite commit", commitOf(provenance.Suite.Source))
	}
	say("outcome", render.Outcome(outline))
	if findings.Signer != "" {
		say("signed by", findings.Signer)
	}
	fmt.Fprintf(a.stdout, "\n%s\n", page.Printable(fmt.Sprintf("Verified: %s; %s.", outline.Subject, outline.Scope)))
}

func commitOf(source bundle.Source) string {
	if source.Dirty {
		return source.GitHead + ", with uncommitted changes"
	}
	return source.GitHead
}

// verified checks a bundle, or an archive of one, whose result a command is about to use.
func verified(ctx context.Context, path string) (*verify.Findings, error) {
	findings, remove, err := verifiedFolder(ctx, path)
	if err == nil {
		remove()
	}
	return findings, err
}

// verifiedFolder is verified for a command that also uses the files in the findings' Dir.
// Unless it returns an error, they last until remove is called.
func verifiedFolder(ctx context.Context, path string) (findings *verify.Findings, remove func(), err error) {
	if err := study.Refuse(path); err != nil {
		return nil, nil, err
	}
	findings, remove = verify.Open(ctx, path, runner.Kinds)
	if err := findings.Err(); err != nil {
		remove()
		return nil, nil, err
	}
	return findings, remove, nil
}

func (a *app) printLines(label string, lines []string) {
	for _, line := range page.Few(lines, 200) {
		fmt.Fprintf(a.stdout, "%-12s %.600s\n", label, page.Printable(line))
	}
}
