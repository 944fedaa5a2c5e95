//go:build go1.27 && goexperiment.simd && (arm64 || wasm)

package pixel

import "simd/archsimd"

// Vectorised reports whether this build and this CPU run the SIMD kernel.
func Vectorised() bool { return true }

func shuffle(table, indices archsimd.Int8x16) archsimd.Int8x16 { return table.LookupOrZero(indices) }
