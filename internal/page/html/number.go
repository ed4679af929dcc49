package html

import (
	"math"
	"strconv"
	"strings"

	"github.com/argonbench/argonbench/internal/page"
)

// A percent is a share of a chart's width or height, from 0 to 100.
type percent float64

func (p percent) String() string {
	return strconv.FormatFloat(math.Round(float64(p)*100)/100, 'f', -1, 64) + "%"
}

// rounded writes a measured value to about three significant digits.
func rounded(x float64) string {
	if needsExponent(x) {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	if x == math.Trunc(x) {
		return page.Count(int64(x)) // 3 conflicts, not 3.00
	}
	return withSeparators(page.Short(x))
}

// exact writes a tick's value in full, less the noise of binary arithmetic.
func exact(x float64) string {
	if needsExponent(x) {
		return strconv.FormatFloat(x, 'g', 12, 64)
	}
	return withSeparators(strconv.FormatFloat(x, 'g', 14, 64))
}

func needsExponent(x float64) bool {
	size := math.Abs(x)
	return !drawable(x) || size >= 1e12 || size > 0 && size < 1e-4
}

func withSeparators(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	if n, err := strconv.ParseInt(whole, 10, 64); err == nil && n != 0 {
		return page.Count(n) + number[len(whole):]
	}
	return number
}
