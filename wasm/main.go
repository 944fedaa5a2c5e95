//go:build wasip1

// Wasm is the viewer's engine as a WebAssembly module. For each call the host allocates and fills
// the inputs in order, then calls run: the first input is the method's name, the second its
// request as JSON, and the rest are the objects that it reads. A call that waits for the host
// returns before it has replied, and the host calls resume with what it waited for.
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
	// A call runs on a goroutine of its own, which can wait while the host's thread does not.
	stopped, resumed = make(chan struct{}), make(chan int32)
)

func init() { instance.Decoder = decodeInHost }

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
	go func() {
		answer(taken)
		stopped <- struct{}{}
	}()
	<-stopped
}

// Resume goes on with a call that has paused.
//
//go:wasmexport resume
func Resume(result int32) {
	resumed <- result
	<-stopped
}

func pause() int32 {
	stopped <- struct{}{}
	return <-resumed
}

func answer(taken [][]byte) {
	reply, err := instance.Call(string(taken[0]), taken[1], taken[2:])
	if err != nil {
		reply = []byte(err.Error())
	}
	sendReply(err != nil, unsafe.SliceData(reply), int32(len(reply)))
}

func main() {}
