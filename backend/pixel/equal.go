package pixel

import (
	"bytes"
	"runtime"
	"unsafe"
)

// equal is bytes.Equal. In WASM that runs a byte at a time, as does encoding/binary, so there the
// bytes are read as words, which WASM allows at any alignment.
func equal(a, b []byte) bool {
	if runtime.GOARCH != "wasm" || len(a) != len(b) {
		return bytes.Equal(a, b)
	}
	type block [6]uint64
	const size = int(unsafe.Sizeof(block{}))
	i := equalPrefix(a, b)
	for ; i+size <= len(a); i += size {
		p, q := (*block)(unsafe.Pointer(&a[i])), (*block)(unsafe.Pointer(&b[i]))
		if (p[0]^q[0])|(p[1]^q[1])|(p[2]^q[2])|(p[3]^q[3])|(p[4]^q[4])|(p[5]^q[5]) != 0 {
			return false
		}
	}
	return bytes.Equal(a[i:], b[i:])
}
