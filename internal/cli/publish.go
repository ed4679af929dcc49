package cli

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/result/publish"
	"github.com/argonbench/argonbench/internal/result/sign"
	"github.com/argonbench/argonbench/internal/runner"
	"github.com/argonbench/argonbench/internal/study"
)

const keyUsage = "the `file` of an SSH key; for a public key, or one with a passphrase, the agent signs"

func declareSign(flags *flag.FlagSet) action {
	keyFile := localFlag(flags, "key", keyUsage, absolute)
	return func(ctx context.Context, a *app, args []string) error {
		if keyFile.value == "" {
			return usagef("sign needs -key FILE; see: argonbench help sign")
		}
		if info, err := os.Stat(args[0]); err == nil && !info.IsDir() {
			return usagef("%s is not a directory: sign the folder, and then pack it", args[0])
		}
		key, err := sign.OpenKey(ctx, keyFile.value)
		if err != nil {
			return err
		}
		defer key.Close()
		if _, err := verified(ctx, args[0]); err != nil {
			return err
		}
		if earlier, err := sign.SignedBy(args[0]); err == nil && sign.Fingerprint(earlier) != key.String() {
			fmt.Fprintf(a.stdout, "This replaces the signature of %s.\n", sign.Fingerprint(earlier))
		}
		if err := sign.Bundle(args[0], key); err != nil {
			return err
		}
		fmt.Fprintf(a.stdout, "Verified, and signed with %s:\n%s\n", key, filepath.Join(args[0], bundle.SignatureFile))
		return nil
	}
}

func declarePublish(flags *flag.FlagSet) action {
	var options publish.Options
	flags.BoolVar(&options.WithoutSources, "without-sources", false, "leave out the archives and the patch, for code that may not be passed on")
	keyFile := localFlag(flags, "key", "sign the copy with "+keyUsage, absolute)
	return func(ctx context.Context, a *app, args []string) (err error) {
		if keyFile.value != "" {
			if options.Key, err = sign.OpenKey(ctx, keyFile.value); err != nil {
				return err
			}
			defer options.Key.Close()
		}
		steps, err := study.FinishedSteps(args[0])
		if err != nil {
			return err
		}
		var target string
		if steps == nil {
			target, err = a.publishBundle(ctx, args[0], publish.Dir, options)
		} else {
			target, err = a.publishStudy(ctx, args[0], steps, options)
		}
		if err != nil {
			return err
		}
		if err := publish.WriteIndex(ctx, publish.Dir, runner.Kinds); err != nil {
			return fmt.Errorf("%s is published, but the index is not up to date: %w", target, err)
		}
		fmt.Fprintf(a.stdout, "Verified, published and indexed:\n%s\n", target)
		return nil
	}
}

// publishBundle verifies a bundle, and copies it into a folder under its own name.
func (a *app) publishBundle(ctx context.Context, path, folder string, options publish.Options) (target string, err error) {
	findings, remove, err := verifiedFolder(ctx, path)
	if err != nil {
		return "", err
	}
	defer remove()
	if header := findings.Result.Head(); !options.WithoutSources && len(findings.Omitted.Sources) == 0 && !header.Foreign() {
		if err := publish.CheckSources(findings.Dir, &header.Provenance); err != nil {
			return "", err
		}
	}
	source, err := filepath.Abs(findings.Dir)
	if err := cmp.Or(err, runner.CheckOutside(source, publish.Dir)); err != nil {
		return "", err
	}
	target = filepath.Join(folder, filepath.Base(source))
	if err := publish.Copy(ctx, source, target, findings.Omitted, options); err != nil {
		return "", err
	}
	if hasSignature(source) && !hasSignature(target) {
		fmt.Fprintf(a.stdout, "The signature of %s does not hold for its copy, and was left out. -key FILE signs a copy.\n", filepath.Base(source))
	}
	return target, nil
}

// publishStudy publishes each step of a bisect or a history, and copies its conclusion.
func (a *app) publishStudy(ctx context.Context, path string, steps []string, options publish.Options) (target string, err error) {
	source, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	target = filepath.Join(publish.Dir, filepath.Base(source))
	if err := runner.CheckOutside(source, publish.Dir); err != nil {
		return "", err
	}
	return target, bundle.Assemble(target, func(dir string) error {
		for _, step := range steps {
			if _, err := a.publishBundle(ctx, step, filepath.Join(dir, bundle.StepsDir), options); err != nil {
				return fmt.Errorf("step %s: %w", filepath.Base(step), err)
			}
		}
		return study.CopyConclusion(source, dir)
	})
}

func hasSignature(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, bundle.SignatureFile))
	return err == nil
}
