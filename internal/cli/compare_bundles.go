package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/argonbench/argonbench/internal/bundle/render"
	"github.com/argonbench/argonbench/internal/bundle/verify"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/suite/compare"
)

// compareBundles prints the ratios of two finished bundles, B over A.
func (a *app) compareBundles(ctx context.Context, dirA, dirB string) error {
	first, firstErr := verified(ctx, dirA)
	second, secondErr := verified(ctx, dirB)
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return err
	}
	before, after := first.Result.Outline(), second.Result.Outline()
	blocks := slices.Concat(introduce("A", dirA, first), introduce("B", dirB, second), comparability(compare.Differences(first.Raw, second.Raw)))
	ratios := render.SideBySide("A", "B", before.Figures, after.Figures)
	if len(ratios.Rows) == 0 {
		fmt.Fprint(a.stdout, page.Text(blocks))
		return fmt.Errorf("nothing was compared: %s and %s share no case and metric; run both with the same suite and cells", dirA, dirB)
	}
	fmt.Fprint(a.stdout, page.Text(append(blocks, ratios, page.Paragraph(
		"Each ratio is B's median over A's, for the cases that both hold. Runs at different times give no verdict: "+
			"for one, use compare -engine PATH -base REV."))))
	return nil
}

// introduce says what a verified bundle measured, and what could not be checked in it.
func introduce(name, dir string, findings *verify.Findings) []page.Block {
	outline := findings.Result.Outline()
	facts := page.Facts{{Name: name, Value: fmt.Sprintf("%s: %s; %s", dir, outline.Subject, outline.Scope)}}
	for _, unchecked := range findings.Unchecked {
		facts = append(facts, page.Fact{Name: "Not checked in " + name, Value: unchecked})
	}
	if findings.Result.Head().Provenance.Engine.IsBaseline() {
		return []page.Block{compare.NotArgon(name + " measured"), facts}
	}
	return []page.Block{facts}
}

func comparability(differences []compare.Difference) []page.Block {
	if len(differences) == 0 {
		return []page.Block{page.Notice{Title: "Comparable:", Text: "they agree in suite, workload, versions, deployment and machine."}}
	}
	table := page.Table{Header: []string{"Field", "A", "B"}}
	for _, d := range differences {
		table.Rows = append(table.Rows, []string{d.Field, d.A, d.B})
	}
	return []page.Block{page.Notice{Title: "Not comparable:", Text: "these fields differ, or are not known to agree."}, table}
}
