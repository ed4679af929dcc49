// Package bundle defines the files of a finished run, and the parts of
// raw.json that every suite shares.
package bundle

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/argonbench/argonbench/pipeline"
)

// The files and folders of a bundle.
const (
	RawFile        = "raw.json"
	ProvenanceFile = "provenance.json"
	MarkdownFile   = "report.md"
	HTMLFile       = "report.html"
	SummaryFile    = "summary.md"
	BenchFile      = "bench.txt"
	ChecksumFile   = "SHA256SUMS"
	OmittedFile    = "omitted.json"
	SourcesDir     = "sources"
	LogsDir        = "logs"
)

// A Header is what raw.json holds whatever the suite. Each suite's result embeds it.
type Header struct {
	SchemaVersion int               `json:"schema_version"`
	BundleFormat  int               `json:"bundle_format"`
	Suite         string            `json:"suite"`
	Complete      bool              `json:"complete"`
	StartedAt     time.Time         `json:"started_at"`
	FinishedAt    time.Time         `json:"finished_at"`
	Resumes       []pipeline.Resume `json:"resumes,omitempty"`
	Reproduces    *Original         `json:"reproduces,omitempty"`
	Metrics       []Metric          `json:"metrics,omitempty"`
	// Method names the statistics by which the samples became figures and verdicts.
	Method string `json:"method,omitempty"`
	// Hazards are the situations that a run tries its subject on, if it tries any.
	Hazards     []Hazard    `json:"hazards,omitempty"`
	Environment Environment `json:"environment"`
	Provenance  Provenance  `json:"provenance"`
}

// Head gives generic code the header of any result that embeds one.
func (h *Header) Head() *Header { return h }

// An Original is what a reproduction keeps of the bundle that it reran.
type Original struct {
	RawSHA256   string      `json:"raw_sha256"`
	StartedAt   time.Time   `json:"started_at"`
	SuiteSHA256 string      `json:"executable_source_sha256"`
	Binaries    []string    `json:"binary_sha256"`
	Environment Environment `json:"environment"`
	Figures     []Figure    `json:"figures"`
}

// A Figure is one trial's value of one metric: the unit of comparison between
// runs, and one line of bench.txt.
type Figure struct {
	// Case says what was measured, as key=value parts joined by slashes.
	Case   string  `json:"case"`
	Metric string  `json:"metric"`
	Value  float64 `json:"value"`
	Unit   string  `json:"unit"` // such as ms, bytes or errors
}

// A Verdict is one judgement: of a comparison, a budget, a hazard or the like.
type Verdict struct {
	Case string `json:"case"` // as in a Figure
	// Of is the name of the metric, or the id of the hazard, that was judged.
	Of      string `json:"of"`
	Verdict string `json:"verdict"`
	// Ratio is set where two sides were compared.
	Ratio  *Ratio `json:"ratio,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// A Ratio is the subject's figure over the base's, with its confidence interval.
type Ratio struct {
	Estimate float64 `json:"estimate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Omitted is the record, in a published copy, of the files that it left out.
type Omitted struct {
	Logs    []string `json:"logs,omitempty"`
	Sources []string `json:"sources,omitempty"`
}

// MaxFileBytes bounds any file that is read whole. The 27-cell matrix writes
// a raw.json of about 6 MB.
const MaxFileBytes = 256 << 20

// ReadFile reads one of a bundle's files, which a stranger may have made.
func ReadFile(dir, name string) ([]byte, error) {
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	switch {
	case os.IsNotExist(err):
		return nil, fmt.Errorf("%s: %w", name, os.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: not a regular file", name)
	case info.Size() > MaxFileBytes:
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", name, MaxFileBytes>>20)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, MaxFileBytes))
}

// ReadJSON decodes one of a bundle's files.
func ReadJSON(dir, name string, value any) error {
	data, err := ReadFile(dir, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: malformed: %w", name, err)
	}
	return nil
}
