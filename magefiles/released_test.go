package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/argonbench/argonbench/internal/cli"
	"github.com/argonbench/argonbench/internal/dev/testkit"
)

// Each line of released.txt has a target of the first release, its arguments, and its options with their types.
func TestEveryTargetKeepsItsArgumentsAndOptions(t *testing.T) {
	today := targets(t)
	isOption := func(word string) bool { return strings.HasPrefix(word, "-") }
	for line := range strings.Lines(testkit.Read(t, "testdata", "released.txt")) {
		then := strings.Fields(line)
		now, exists := today[then[0]]
		lost := slices.ContainsFunc(then, func(word string) bool { return isOption(word) && !slices.Contains(now, word) })
		if !exists || lost || len(slices.DeleteFunc(now, isOption)) != len(slices.DeleteFunc(then[1:], isOption)) {
			t.Errorf("%q has lost an option, changed its arguments, or is gone", line)
		}
	}
}

func TestEveryCommandIsATarget(t *testing.T) {
	var overview strings.Builder
	cli.Run(t.Context(), []string{"help"}, nil, &overview, &overview)
	listing, _, _ := strings.Cut(overview.String(), "Examples:")
	today, commands := targets(t), regexp.MustCompile(`(?m)^  ([a-z]+(?: [a-z]+)?)`).FindAllStringSubmatch(listing, -1)
	for _, command := range commands {
		if _, exists := today[strings.ReplaceAll(command[1], " ", ":")]; !exists {
			t.Errorf("%s has no Mage target", command[1])
		}
	}
	if len(commands) == 0 {
		t.Error("help lists no command")
	}
}

// targets reads the parameters of each Mage target, in the words of released.txt.
func targets(t *testing.T) map[string][]string {
	t.Helper()
	paths, err := filepath.Glob("targets*.go")
	testkit.Must(t, err)
	found := map[string][]string{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		testkit.Must(t, err)
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Name.IsExported() {
				name := f.Name.Name
				if f.Recv != nil {
					name = types.ExprString(f.Recv.List[0].Type) + ":" + name
				}
				found[strings.ToLower(name)] = parameters(f)
			}
		}
	}
	return found
}

func parameters(f *ast.FuncDecl) (words []string) {
	for _, field := range f.Type.Params.List {
		kind, optional := strings.CutPrefix(types.ExprString(field.Type), "*")
		for _, name := range field.Names {
			if optional {
				words = append(words, "-"+strings.ToLower(name.Name)+"="+kind)
			} else if kind != "context.Context" {
				words = append(words, name.Name)
			}
		}
	}
	return words
}
