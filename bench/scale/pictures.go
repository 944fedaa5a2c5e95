package main

import (
	"bytes"
	"compress/flate"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"sync"
)

// A picture is a component's size: two runs of glyphs and a button.
const width, height = 240, 64

var button = image.Rect(150, 18, 226, 46)

// painter keeps its compressors, which cost more to make than to use.
type painter struct {
	buffer  *png.EncoderBuffer
	deflate *flate.Writer
}

func (p *painter) Get() *png.EncoderBuffer  { return p.buffer }
func (p *painter) Put(b *png.EncoderBuffer) { p.buffer = b }

var painters = sync.Pool{New: func() any {
	deflate, _ := flate.NewWriter(nil, flate.BestSpeed)
	return &painter{deflate: deflate}
}}

// paint returns a shot's PNG and its record of elements. No two shots are alike, and the version
// decides the colour of the button.
func paint(shot, version int) (picture, record []byte) {
	p := painters.Get().(*painter)
	defer painters.Put(p)
	fill := color.RGBA{uint8(30 + 53*version), uint8(90 + 31*version), uint8(200 - version>>2), 255}
	canvas := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(canvas, canvas.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(canvas, button, image.NewUniform(fill), image.Point{}, draw.Src)
	for glyph := range 32 {
		x, y := 10+8*(glyph%16), 14+22*(glyph/16)
		draw.Draw(canvas, image.Rect(x, y+5*(shot>>glyph&1), x+5, y+12), image.Black, image.Point{}, draw.Src)
	}
	// Writing to memory cannot fail.
	var encoded, deflated bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: p}).Encode(&encoded, canvas)
	p.deflate.Reset(&deflated)
	fmt.Fprintf(p.deflate, `{"scale":1,"styles":["color:rgb(0, 0, 0)","background-color:rgb(%d, %d, %d)"],"elements":[`+
		`{"parent":-1,"tag":"html","box":[0,0,%d,%d],"style":0},{"parent":0,"tag":"p","box":[10,14,128,34],"style":0},`+
		`{"parent":1,"tag":"#text","box":[10,14,128,34],"text":"Shot %d"},{"parent":0,"tag":"button","box":[%d,%d,%d,%d],"style":1}]}`,
		fill.R, fill.G, fill.B, width, height, shot, button.Min.X, button.Min.Y, button.Dx(), button.Dy())
	_ = p.deflate.Close()
	return encoded.Bytes(), deflated.Bytes()
}
