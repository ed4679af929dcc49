package render

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/suite"
)

// Bench renders a result in Go's benchmark format. It has one line for each
// trial and none for single operations, which benchstat would take to be independent.
func Bench(result suite.Result) []byte {
	header := result.Head()
	var out bytes.Buffer
	fmt.Fprintf(&out, "goos: %s\ngoarch: %s\npkg: argonbench\ncpu: %s\n",
		word(header.Environment.OS), word(header.Environment.Arch), strings.Join(strings.Fields(header.Environment.CPU), " "))
	benchmark := "Benchmark" + strings.ToUpper(header.Suite[:1]) + header.Suite[1:]
	for _, figure := range result.Outline().Figures {
		name := strings.TrimSuffix(benchmark+"/metric="+figure.Metric+"/"+figure.Case, "/")
		value := strconv.FormatFloat(figure.Value, 'f', -1, 64) + " " + word(figure.Unit)
		if figure.Unit == "ms" {
			value = fmt.Sprintf("%.0f ns/op", figure.Value*1e6)
		}
		fmt.Fprintf(&out, "%s 1 %s\n", word(name), value)
	}
	return out.Bytes()
}

func word(text string) string { return strings.Join(strings.Fields(text), "_") }
