package shard

// DefaultSize is a server's shard, in captures.
const DefaultSize = 500

// Count is how many shards of about a size some captures make, for a queue whose workers take them
// a number at a time. It is 1 for up to twice that size, which is not worth dividing.
func Count(captures, size, slots int) int {
	if captures <= 2*size {
		return 1
	}
	count, slots := (captures+size-1)/size, max(slots, 1)
	// Smaller shards are better than a last round that leaves workers idle, down to a point.
	const smallest = 4
	return min((count+slots-1)/slots*slots, max(count, smallest*captures/size), MaxCount)
}
