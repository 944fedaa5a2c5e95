//go:build go1.27 && goexperiment.simd

package pixel

import "simd/archsimd"

// Vectorised reports whether this build and this CPU run the SIMD kernel.
func Vectorised() bool { return archsimd.X86.AVX2() }

func shuffle(table, indices archsimd.Int8x16) archsimd.Int8x16 { return table.PermuteOrZero(indices) }
