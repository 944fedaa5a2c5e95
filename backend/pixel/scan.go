package pixel

// Scan visits each row of an area of a PNG from the top, laid out as Image.RGBA does. It decodes no
// further than the area, and a row is valid only during its visit.
func Scan(png []byte, area Box, visit func(line []byte)) error {
	f, err := Input{PNG: png}.parse()
	if err != nil || area.empty() {
		return err
	}
	source := f.open(1)
	defer source.close()
	line, blank := make([]byte, area.Width*rgba), make([]byte, area.Width*rgba)
	for y := area.Y; y < min(0, area.bottom()); y++ {
		visit(blank)
	}
	y, one := 0, Image{Width: f.width, Height: 1, rows: make([]row, 1)}
	err = visitRows(source, min(f.height, area.bottom()), func(r row) {
		if area.Y <= y && y < area.bottom() {
			one.rows[0] = r
			one.RGBA(line, Box{X: area.X, Width: area.Width, Height: 1})
			visit(line)
		}
		y++
	})
	for y = max(area.Y, f.height); err == nil && y < area.bottom(); y++ {
		visit(blank)
	}
	return err
}
