package cli

import (
	"context"
	"flag"
	"fmt"
	"strconv"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite/filesync/vault"
	"github.com/argonbench/argonbench/internal/sys/prompt"
)

func vaultCommands() []command {
	return []command{{
		name: "vault create", args: "DIR", summary: "make the sync benchmark's vault of notes",
		examples: []string{"vault create notes", "vault create -profile small notes"},
		declare:  declareVaultCreate,
	}, {
		name: "vault edit", args: "DIR", summary: "apply the ten daily cases to a vault, or one of them",
		examples: []string{"vault edit notes", "vault edit -case 3 notes"},
		declare:  declareVaultEdit,
	}, {
		name: "vault validate", args: "DIR", summary: "compare every name and byte of a vault with what it should hold",
		examples: []string{"vault validate notes", "vault validate -after 10 -profile standard replica"},
		declare:  declareVaultValidate,
	}}
}

// A vaultAction is what a command does to a vault whose profile is known.
type vaultAction func(ctx context.Context, a *app, dir string, profile vault.Profile) error

// onVault declares -profile. With no fallback, the profile is the vault's own.
func onVault(flags *flag.FlagSet, fallback, usage string, do vaultAction) action {
	name := flags.String("profile", fallback, usage)
	return func(ctx context.Context, a *app, args []string) error {
		if args[0] == "" {
			return usagef("the folder's name is empty")
		}
		dir, err := absolute(args[0])
		if err != nil {
			return err
		}
		profile, err := vault.ProfileNamed(*name)
		if *name == "" && fallback == "" {
			profile, err = vault.ProfileOf(shown(dir))
		}
		if err != nil {
			return usagef("%v", err)
		}
		return do(ctx, a, shown(dir), profile)
	}
}

const replicaProfileUsage = "standard, published or small; needed only for a vault that argonbench did not make, such as a replica"

// caseFlag declares the number of a daily case. It is 0 if it is not given.
func caseFlag(flags *flag.FlagSet, name, usage string, least int) *int {
	n := new(int)
	flags.Func(name, usage, func(text string) (err error) {
		if *n, err = strconv.Atoi(text); err != nil || *n < least || *n > vault.CaseCount {
			return fmt.Errorf("expected a number from %d to %d", least, vault.CaseCount)
		}
		return nil
	})
	return n
}

func declareVaultCreate(flags *flag.FlagSet) action {
	force := flags.Bool("force", false, "clear the folder even if it holds someone's notes")
	return onVault(flags, vault.Standard.Name, "standard, published or small", func(ctx context.Context, a *app, dir string, profile vault.Profile) error {
		if err := vault.Create(ctx, dir, profile, *force); err != nil {
			return err
		}
		tree := profile.After(0)
		fmt.Fprintf(a.stdout, "Made the %s vault in %s: %s in %s, %s bytes.\n",
			profile.Name, dir, page.Plural(len(tree.Files), "file"), page.Plural(len(tree.Folders), "folder"), page.Count(tree.Bytes()))
		return nil
	})
}

func declareVaultEdit(flags *flag.FlagSet) action {
	only := caseFlag(flags, "case", "apply only this `case`, from 1 to 10", 1)
	return onVault(flags, "", replicaProfileUsage, func(ctx context.Context, a *app, dir string, profile vault.Profile) error {
		if *only > 0 {
			return a.applyCase(ctx, dir, profile, *only)
		}
		person := prompt.New(a.stdin, a.stderr, a.progress.Pause)
		for n := 1; n <= vault.CaseCount; n++ {
			if n > 1 && person.Interactive() {
				if _, err := person.Line(ctx, fmt.Sprintf("Sync now, then press Enter for case %d.", n)); err != nil {
					return err
				}
			}
			if err := a.applyCase(ctx, dir, profile, n); err != nil {
				return err
			}
		}
		return nil
	})
}

func (a *app) applyCase(ctx context.Context, dir string, profile vault.Profile, n int) error {
	if err := vault.CheckReady(dir, profile, n); err != nil {
		return err
	}
	c := profile.Cases()[n-1]
	results := make(chan vault.OpResult, len(c.Ops()))
	err := c.Notify(func(r vault.OpResult) { results <- r }).Run(ctx, vault.Disk(dir))
	close(results)
	fmt.Fprintf(a.stdout, "Case %d: %s\n", n, c.Name)
	for r := range results {
		if r.Err == nil {
			fmt.Fprintf(a.stdout, "  %v\n", r.Op)
		}
	}
	return err
}

func declareVaultValidate(flags *flag.FlagSet) action {
	after := caseFlag(flags, "after", "expect the state after this daily `case`; 0, the default, is the new vault", 0)
	return onVault(flags, "", replicaProfileUsage, func(ctx context.Context, a *app, dir string, profile vault.Profile) error {
		problems, err := profile.After(*after).Validate(ctx, dir)
		if err != nil {
			return err
		}
		for _, problem := range problems {
			fmt.Fprintln(a.stdout, problem)
		}
		count := vault.CountOf(problems)
		fmt.Fprintf(a.stdout, "%s; the standard's validator would count %s.\n", page.Plural(count.Strict, "error"), page.Count(count.Standard))
		if count.Strict > 0 {
			return exitError{code: 1}
		}
		return nil
	})
}
