package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/argonbench/argonbench/internal/page"
	"github.com/argonbench/argonbench/internal/stats"
	"github.com/argonbench/argonbench/internal/suite/workflow"
)

// perCell makes a section from each cell's blocks, folded away if there are several cells.
func (r *Result) perCell(heading, introduction string, section func([]Block) []page.Block) []page.Block {
	parts := []page.Block{page.Heading(heading), page.Paragraph(introduction)}
	if !r.severalCells() {
		return append(parts, section(r.Blocks)...)
	}
	for blocks := range slices.Chunk(r.Blocks, r.Config.Blocks) {
		parts = append(parts, page.Details{Title: blocks[0].Cell.String(), Blocks: section(blocks)})
	}
	return parts
}

func (r *Result) storage() []page.Block {
	return r.perCell("Storage", "Bytes, as the median over each side's trials. Allocation is that of collections and indexes: "+
		"it moves in steps, and on a deployment that is not the run's own it may lag far behind the data.",
		func(blocks []Block) []page.Block { return []page.Block{storageTable(blocks), logTable(blocks)} })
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
	var all trials
	for _, block := range blocks {
		all.base = append(all.base, float64(size(block.Base.Storage)))
		all.subject = append(all.subject, float64(size(block.Subject.Storage)))
	}
	base, subject, ratio := stats.Median(all.base), stats.Median(all.subject), "–"
	if base > 0 {
		ratio = fmt.Sprintf("%.2f", subject/base)
	}
	return []string{page.Count(int64(base)), page.Count(int64(subject)), ratio}
}

func (r *Result) blocksInOrder() []page.Block {
	gated := pairSet(r.Config.Gate)
	return r.perCell("The blocks in order", "Drift of the host moves both sides together; a real difference keeps them apart.",
		func(blocks []Block) []page.Block {
			charts := page.Charts{Caption: "Each point is one trial's median."}
			for _, metric := range workflow.Metrics {
				charts.Charts = append(charts.Charts, trialChart(blocks, metric.Name))
			}
			metrics := slices.DeleteFunc(metricNames(), func(name string) bool { return !gated[Pair{blocks[0].Cell, name}] })
			return []page.Block{charts, page.Details{Title: "Each block's order, and its gated ratios", Blocks: []page.Block{blockTable(blocks, metrics)}}}
		})
}

func trialChart(blocks []Block, metric string) page.Lines {
	chart := page.Lines{Title: metric, XLabel: "block", YLabel: "ms"}
	for _, side := range sides {
		series := page.Series{Name: string(side)}
		for _, block := range blocks {
			series.Points = append(series.Points, page.Point{X: float64(block.Number), Y: block.trial(side).Summaries[metric].P50})
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func blockTable(blocks []Block, metrics []string) page.Table {
	table := page.Table{Figures: true, Header: append([]string{"Block", "First"}, metrics...)}
	for _, block := range blocks {
		row := []string{strconv.Itoa(block.Number), string(block.First)}
		for _, metric := range metrics {
			row = append(row, fmt.Sprintf("%.2f", block.Subject.Summaries[metric].P50/block.Base.Summaries[metric].P50))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (r *Result) noise() []page.Block {
	return r.perCell("Noise", "What else the host did, as a share of all its CPUs, in the worse trial of each block. No block is left out for it.",
		func(blocks []Block) []page.Block { return []page.Block{noiseTable(blocks)} })
}

func noiseTable(blocks []Block) page.Table {
	table := page.Table{Figures: true, Header: []string{"Block", "Peak load", "Steal %", "Others' CPU %", "Disturbed"}}
	for _, block := range blocks {
		a, b := block.Base.Noise, block.Subject.Noise
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(block.Number), fmt.Sprintf("%.2f", max(a.PeakLoad, b.PeakLoad)),
			fmt.Sprintf("%.1f", max(a.Percent(a.StealSeconds), b.Percent(b.StealSeconds))),
			fmt.Sprintf("%.1f", max(a.Percent(a.OthersSeconds), b.Percent(b.OthersSeconds))),
			page.YesNo(cmp.Or(a.Disturbance(), b.Disturbance()) != ""),
		})
	}
	return table
}
