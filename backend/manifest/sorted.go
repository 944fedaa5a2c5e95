package manifest

import "slices"

// Sorted returns pointers to the items, in order. All sorts of pointers share one copy of the
// algorithm, whereas each type of value adds about 6 KB to the WASM download.
func Sorted[T any](items []T, compare func(a, b *T) int) []*T {
	pointers := make([]*T, len(items))
	for i := range items {
		pointers[i] = &items[i]
	}
	slices.SortFunc(pointers, compare)
	return pointers
}
