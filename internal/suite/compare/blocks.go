package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/argonbench/argonbench/internal/bundle"
	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// perCell makes a section from each cell's blocks, folded away if there are several cells.
// It is left out if no cell has anything for it.
func (r *Result) perCell(heading, introduction string, section func([]Block) []page.Block) (parts []page.Block) {
	for _, cell := range r.Config.Matrix() {
		var content []page.Block
		if blocks := r.blocksOf(cell); len(blocks) > 0 {
			content = section(blocks)
		}
		if len(content) > 0 && r.severalCells() {
			content = []page.Block{page.Details{Title: cell.String(), Blocks: content}}
		}
		parts = append(parts, content...)
	}
	if len(parts) == 0 {
		return nil
	}
	return append([]page.Block{page.Heading(heading), page.Paragraph(introduction)}, parts...)
}

func (r *Result) storage() []page.Block {
	return r.perCell("Storage", "Bytes, from the blocks that waited for a checkpoint, if any did. Allocation is that of collections "+
		"and indexes: it moves in steps, and on a deployment that is not the run's own it may lag far behind the data. "+
		"Less is not always better: a lost index saves storage too.",
		func(blocks []Block) []page.Block {
			checkpointed := blocks[0].Base.Storage.Checkpointed
			blocks = slices.DeleteFunc(blocks, func(b Block) bool {
				return b.Base.Storage.Checkpointed != checkpointed || len(b.Base.Summaries) < len(r.Metrics) || len(b.Base.Storage.Diverged) == 0
			})
			if len(blocks) == 0 {
				return nil
			}
			return []page.Block{storageTable(blocks), logTable(blocks)}
		})
}

func storageTable(blocks []Block) page.Table {
	table := page.Table{Figures: true, Header: []string{"Storage", "Base data", "Engine data", "Ratio", "Base allocated", "Engine allocated", "Ratio"}}
	for i, observation := range blocks[0].Base.Storage.Observations() {
		data := sizes(blocks, func(s workflow.Storage) int64 { return s.Observations()[i].Data })
		allocated := sizes(blocks, func(s workflow.Storage) int64 { return s.Observations()[i].Storage + s.Observations()[i].Index })
		table.Rows = append(table.Rows, slices.Concat([]string{observation.Name}, data, allocated))
	}
	return table
}

func logTable(blocks []Block) page.Table {
	stored := sizes(blocks, func(s workflow.Storage) int64 { return s.LogBytes })
	return page.Table{
		Figures: true, Header: []string{"Log", "Base", "Engine", "Ratio"},
		Rows: [][]string{append([]string{"Stored BSON of the divergence"}, stored...)},
	}
}

// sizes returns three cells: the base's median of a size, the engine's, and their ratio.
func sizes(blocks []Block, size func(workflow.Storage) int64) []string {
	var before, after []float64
	for _, block := range blocks {
		before, after = append(before, float64(size(block.Base.Storage))), append(after, float64(size(block.Subject.Storage)))
	}
	base, subject, ratio := stats.Median(before), stats.Median(after), "–"
	if base > 0 {
		ratio = fmt.Sprintf("%.2f", subject/base)
	}
	return []string{page.Count(int64(base)), page.Count(int64(subject)), ratio}
}

func (r *Result) blocksInOrder() []page.Block {
	return r.perCell("The blocks in order", "Drift of the host moves both sides together; a real difference keeps them apart.",
		func(blocks []Block) []page.Block {
			charts := page.Charts{Caption: "Each point is one side's median in one block."}
			for _, metric := range blocks[0].Base.Sampled(r.Metrics) {
				charts.Charts = append(charts.Charts, trialChart(blocks, metric))
			}
			return []page.Block{charts, page.Details{Title: "Each block's order, and its gated ratios", Blocks: []page.Block{r.blockTable(blocks)}}}
		})
}

func trialChart(blocks []Block, metric bundle.Metric) page.Lines {
	chart := page.Lines{Title: metric.Name, XLabel: "block", YLabel: metric.Unit}
	for _, side := range sides {
		series := page.Series{Name: string(side)}
		for _, block := range blocks {
			if summary := block.trial(side).Summaries[metric.Name]; summary.N > 0 {
				series.Points = append(series.Points, page.Point{X: float64(block.Number), Y: summary.P50})
			}
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func (r *Result) blockTable(blocks []Block) page.Table {
	metrics := metricsOf(r.Config.sampledGate(), blocks[0].Cell)
	table := page.Table{Figures: true, Header: append([]string{"Block", "First"}, metrics...)}
	for _, block := range blocks {
		row, logs := []string{strconv.Itoa(block.Number), string(block.First)}, block.logRatios(r.Metrics, r.Method)
		for _, metric := range metrics {
			if value, sampled := logs[metric]; sampled {
				row = append(row, fmt.Sprintf("%.2f", math.Exp(value)))
			} else {
				row = append(row, "–")
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (r *Result) noise() []page.Block {
	return r.perCell("Noise", "What else the host did, as a share of all its CPUs, in the worse trial of each block. No block is left out for it.",
		func(blocks []Block) []page.Block {
			return []page.Block{page.Details{Title: "Each block's noise", Blocks: []page.Block{noiseTable(blocks)}}}
		})
}

func noiseTable(blocks []Block) page.Table {
	table := page.Table{Figures: true, Header: []string{"Block", "Peak load", "Steal %", "Others' CPU %", "Disturbed"}}
	for _, block := range blocks {
		a, b := block.Base.Noise, block.Subject.Noise
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(block.Number), fmt.Sprintf("%.2f", max(a.PeakLoad, b.PeakLoad)),
			fmt.Sprintf("%.1f", max(a.Percent(a.StealSeconds), b.Percent(b.StealSeconds))),
			fmt.Sprintf("%.1f", max(a.Percent(a.OthersSeconds), b.Percent(b.OthersSeconds))),
			page.YesNo(block.disturbed()),
		})
	}
	return table
}
