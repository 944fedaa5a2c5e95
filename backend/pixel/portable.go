//go:build !(go1.27 && goexperiment.simd && (amd64 || arm64 || wasm))

package pixel

// Vectorised reports whether this build and this CPU run the SIMD kernel.
func Vectorised() bool { return false }

func fastest(k *kernel) scanner { return k }

func addBytes(dst, src []byte) { addWords(dst, src) }

func packTiles([]byte, Layout) int { return 0 }

func equalPrefix(_, _ []byte) int { return 0 }
