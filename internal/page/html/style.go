package html

// shapes tell series apart where colour cannot. chart.css has as many colours.
var shapes = []string{
	"M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",                         // disc
	"M-3.2-3.2h6.4v6.4h-6.4z",                                              // square
	"M0-4.6 4.4 3.2h-8.8z",                                                 // triangle
	"M0-4.7 4.4 0 0 4.7-4.4 0z",                                            // diamond
	"M0 4.6 4.4-3.2h-8.8z",                                                 // triangle, pointing down
	"M-1.4-4.5h2.8v3.1h3.1v2.8h-3.1v3.1h-2.8v-3.1h-3.1v-2.8h3.1z",          // plus
	"M0-2 2.4-4.4l2 2L2 0l2.4 2.4-2 2L0 2l-2.4 2.4-2-2L-2 0l-2.4-2.4 2-2z", // cross
	"M-4-4h8l-8 8h8z",                                                      // hourglass
	"M4.6 0-3.2 4.4v-8.8z",                                                 // triangle, pointing right
}

// A style is the look of a series, by its position among the others.
type style int

// Colour returns the number of a colour in chart.css.
func (s style) Colour() int { return int(s) % len(shapes) }

// Shape returns a path around the origin. Each round of the colours shifts the
// shapes by one, so that a tenth series still differs from the first.
func (s style) Shape() string { return shapes[(int(s)+int(s)/len(shapes))%len(shapes)] }
