package pixel

import (
	"bytes"
	"encoding/binary"
	"runtime"
)

// equal is bytes.Equal, which WASM runs a byte at a time.
func equal(a, b []byte) bool {
	if runtime.GOARCH == "wasm" {
		word := binary.LittleEndian.Uint64
		for ; len(a) >= 32 && len(b) >= 32; a, b = a[32:], b[32:] {
			if (word(a)^word(b))|(word(a[8:])^word(b[8:]))|(word(a[16:])^word(b[16:]))|(word(a[24:])^word(b[24:])) != 0 {
				return false
			}
		}
	}
	return bytes.Equal(a, b)
}
