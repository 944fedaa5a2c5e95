//go:build wasip1

// Wasm is the viewer's engine as a WebAssembly module. For each call the host allocates and fills
// the inputs in order, then calls run: the first input is the method's name, the second its
// request as JSON, and the rest are the objects that it reads.
package main

import (
	"unsafe"

	"github.com/onionskin/onionskin/wasm/engine"
)

var (
	instance = engine.New(func(band engine.Band) {
		sendBand(int32(band.Layer), int32(band.Y), int32(band.Width), int32(band.Height), unsafe.SliceData(band.RGBA))
	})
	inputs [][]byte
)

//go:wasmimport host band
func sendBand(layer, y, width, height int32, rgba *byte)

//go:wasmimport host reply
func sendReply(failed bool, text *byte, size int32)

// Input returns the buffer for the next input. A negative size stands for an object that is absent,
// which is not the same as an empty one.
//
//go:wasmexport input
func Input(size int32) *byte {
	var buffer []byte
	if size >= 0 {
		buffer = make([]byte, size)
	}
	inputs = append(inputs, buffer)
	return unsafe.SliceData(buffer)
}

// Run answers the call whose inputs were filled, through the host's imports.
//
//go:wasmexport run
func Run() {
	taken := inputs
	inputs = nil
	reply, err := instance.Call(string(taken[0]), taken[1], taken[2:])
	if err != nil {
		reply = []byte(err.Error())
	}
	sendReply(err != nil, unsafe.SliceData(reply), int32(len(reply)))
}

func main() {}
