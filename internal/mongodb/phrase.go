package mongodb

import (
	"strings"
	"sync/atomic"
)

// A phrase notes whether its text has been written to it, in one write or across several.
type phrase struct {
	text   string
	recent string
	seen   atomic.Bool
}

func (p *phrase) Write(data []byte) (int, error) {
	joined := p.recent + string(data)
	if strings.Contains(joined, p.text) {
		p.seen.Store(true)
	}
	p.recent = joined[max(0, len(joined)-len(p.text)):]
	return len(data), nil
}
