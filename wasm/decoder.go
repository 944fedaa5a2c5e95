//go:build wasip1

package main

import (
	"unsafe"

	"github.com/onionskin/onionskin/backend/pixel"
)

//go:wasmimport host framePart
func sendFramePart(data *byte, size int32)

//go:wasmimport host frameOpen
func openFrame() int32

//go:wasmimport host frameRead
func readFrame(frame, y int32, dst *byte, size int32)

//go:wasmimport host frameClose
func closeFrame(frame int32)

// frame is the host's number for an image that it is decoding.
type frame int32

func decodeInHost(parts ...[]byte) pixel.Frame {
	for _, part := range parts {
		sendFramePart(unsafe.SliceData(part), int32(len(part)))
	}
	return frame(openFrame())
}

func (f frame) Read(dst []byte, y int) pixel.Layout {
	readFrame(int32(f), int32(y), unsafe.SliceData(dst), int32(len(dst)))
	return pixel.Layout(pause())
}

func (f frame) Close() { closeFrame(int32(f)) }
