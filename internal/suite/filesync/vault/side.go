package vault

// A Side is one of the two vaults that a tool keeps alike.
type Side string

// The original is created and edited; the replica starts empty.
const (
	Original Side = "original"
	Replica  Side = "replica"
)

// Sides lists both, in the order in which they are synced.
var Sides = []Side{Original, Replica}

// Other returns the opposite side.
func (s Side) Other() Side {
	if s == Original {
		return Replica
	}
	return Original
}
