package paired

import "math/rand/v2"

// BaseFirst says for each block whether the base goes first. It does in half
// of them, rounded up, in places that the seed and the stream fix.
func BaseFirst(blocks int, seed, stream uint64) []bool {
	first := make([]bool, blocks)
	for i, place := range rand.New(rand.NewPCG(seed, stream)).Perm(blocks) {
		first[place] = i%2 == 0
	}
	return first
}
