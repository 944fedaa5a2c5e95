package pixel

import (
	"cmp"
	"maps"
	"slices"
)

const (
	// blockRows is how many rows of the base share one set of shifts to try.
	blockRows = 16
	// shiftsPerBlock is how many shifts a block's landmarks may propose.
	shiftsPerBlock = 8
	// nearest is how many copies of a repeated landmark get a vote, each side of where it is expected.
	nearest = 2
)

// landmarkIndex holds each landmark of an image as its key above its row, sorted.
type landmarkIndex []uint64

func landmarkAt(key uint32, y int) uint64 { return uint64(key)<<32 | uint64(y) }

func indexLandmarks(s *sketch, from int) landmarkIndex {
	var index landmarkIndex
	for y := from; y < s.height; y++ {
		s.landmarks(y, func(key uint32) { index = append(index, landmarkAt(key, y)) })
	}
	slices.Sort(index)
	return index
}

// propose returns the distances by which the block of the base at top has most likely moved. Each
// landmark votes for its copies in the head, and the rarer it is the more its vote counts.
func (index landmarkIndex) propose(base *sketch, top, expected int) []int {
	const fullVote = 1 << 20
	votes := map[int]int{}
	for y := top; y < min(top+blockRows, base.height); y++ {
		base.landmarks(y, func(key uint32) {
			first, _ := slices.BinarySearch(index, landmarkAt(key, 0))
			count, _ := slices.BinarySearch(index[first:], landmarkAt(key, MaxHeight))
			copies := index[first:][:count]
			at, _ := slices.BinarySearch(copies, landmarkAt(key, max(y+expected, 0)))
			for _, landmark := range copies[max(at-nearest, 0):min(at+nearest, count)] {
				votes[int(uint32(landmark))-y] += fullVote / count
			}
		})
	}
	shifts := slices.SortedFunc(maps.Keys(votes), func(a, b int) int {
		return cmp.Or(votes[b]-votes[a], abs(a-expected)-abs(b-expected), a-b)
	})
	return shifts[:min(len(shifts), shiftsPerBlock)]
}
