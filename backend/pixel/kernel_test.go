package pixel

import (
	"image"
	"image/color"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func drawRules(t *rapid.T) Rules {
	place, size := rapid.IntRange(-10, 60), rapid.IntRange(1, 40)
	box := rapid.Custom(func(t *rapid.T) Box {
		return Box{place.Draw(t, "x"), place.Draw(t, "y"), size.Draw(t, "width"), size.Draw(t, "height")}
	})
	rules := Rules{
		Threshold:           rapid.OneOf(rapid.SampledFrom([]float64{0, 0.01, 0.1}), rapid.Float64Range(0, 1)).Draw(t, "threshold"),
		IncludeAntiAliasing: rapid.IntRange(0, 3).Draw(t, "include") == 3,
		Ignore:              rapid.SliceOfN(box, 0, 2).Draw(t, "ignore"),
	}
	if rapid.IntRange(0, 3).Draw(t, "perChannel") == 3 {
		rules.Tolerance = new(rapid.IntRange(0, 255).Draw(t, "tolerance"))
	}
	return rules
}

func drawScene(t *rapid.T) (a, b *image.NRGBA) {
	p := newPainter(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(0, 3).Draw(t, "translucent") == 3)
	return p.scene(1+p.IntN([]int{3, 34, 100}[p.IntN(3)]), 1+p.IntN(40))
}

func (m *Mask) finding(x, y int) finding {
	i, bit := y*m.Stride+x/tileSize, x%tileSize
	return finding(m.Changed[i]>>bit&1)*counted + finding(m.AntiAliased[i]>>bit&1)*excused
}

// agree checks every way of comparing two images against the reference, pixel by pixel.
func agree(t rapid.TB, a, b *image.NRGBA, rules Rules) {
	t.Helper()
	base, head := Input{PNG: encode(t, a)}, Input{PNG: encode(t, b)}
	var mask Mask
	want := must(Compare(base, head, rules, &mask))

	count := 0
	for y := range want.Height {
		for x := range want.Width {
			found := reference{a, b, rules}.judge(image.Pt(x, y))
			if got := mask.finding(x, y); got != found {
				t.Fatalf("pixel %d,%d: finding %d, want %d", x, y, got, found)
			}
			if found != counted {
				continue
			}
			count++
			if !slices.ContainsFunc(want.Regions, func(r Box) bool { return !r.intersect(Box{x, y, 1, 1}).empty() }) {
				t.Fatalf("pixel %d,%d is in no region of %v", x, y, want.Regions)
			}
		}
	}
	if want.ChangedPixels != count {
		t.Fatalf("%d changed pixels, want %d", want.ChangedPixels, count)
	}

	others := map[string]Diff{
		"swapped": must(Compare(head, base, rules, nil)),
		"decoded": must(CompareImages(must(Decode(base.PNG)), must(Decode(head.PNG)), rules, &mask)),
	}
	base.Rows, head.Rows = must(Fingerprint(base.PNG)).Rows, must(Fingerprint(head.PNG)).Rows
	others["with row hashes"] = must(Compare(base, head, rules, nil))
	for name, got := range others {
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCompareEqualsReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawScene(t)
		if rapid.IntRange(0, 3).Draw(t, "resize") == 3 {
			b = resized(b, rapid.IntRange(1, 100).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height"))
		}
		agree(t, a, b, drawRules(t))
	})
}

func TestCompareEqualsReferenceAcrossBands(t *testing.T) {
	// At this width a band has the fewest rows it may, so every row has neighbours in another.
	const width, height = bandSize/(2*reach*rgb) + 1, 7 * 2 * reach
	a := canvas(width, height, white)
	b := canvas(width, height, white)
	left, right := newPainter(1, false).scene(300, height)
	for y := range height {
		copy(a.Pix[y*a.Stride:], left.Pix[y*left.Stride:][:left.Stride])
		copy(b.Pix[y*b.Stride:], right.Pix[y*right.Stride:][:right.Stride])
	}
	agree(t, a, b, DefaultRules())
}

func TestFastestScannerEqualsPortable(t *testing.T) {
	if !Vectorised() {
		t.Skip("this build has only the portable kernel")
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawScene(t)
		base, head := must(Decode(encode(t, a))), must(Decode(encode(t, b)))
		k := newKernel(base.Width, base.Height, drawRules(t))
		scanners := []scanner{k, fastest(k)}
		for y := range k.height {
			for ny := y; ny < min(y+reach+1, k.height); ny++ {
				*k.base.row(ny), *k.head.row(ny) = base.rows[ny], head.rows[ny]
			}
			var found [2][2]bitRow
			for i, scan := range scanners {
				found[i] = [2]bitRow{make(bitRow, tilesIn(k.width)), make(bitRow, tilesIn(k.width))}
				scan.mark(y, found[i][0])
				scan.excuse(y, found[i][0], found[i][1])
			}
			if !reflect.DeepEqual(found[0], found[1]) {
				t.Fatalf("row %d: portable %016b, vector %016b", y, found[0], found[1])
			}
		}
	})
}

func TestDistancesAtTheThreshold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPainter(rapid.Uint64().Draw(t, "seed"), false)
		c, d := p.palette[0], p.palette[rapid.IntRange(1, 2).Draw(t, "other")]
		a, b := canvas(5, 1, c), canvas(5, 1, d)
		// Bisect to the two neighbouring thresholds between which the verdict flips.
		low, high := 0.0, 1.0
		for range 64 {
			middle := (low + high) / 2
			if (reference{a, b, Rules{Threshold: middle}}).differs(image.Point{}) {
				low = middle
			} else {
				high = middle
			}
		}
		agree(t, a, b, Rules{Threshold: low})
		agree(t, a, b, Rules{Threshold: high})
	})
}

func TestNoCornerOfTheColourCubeIsPastMaxDistance(t *testing.T) {
	for corner := range 8 {
		c := color.NRGBA{R: uint8(corner & 1 * 255), G: uint8(corner >> 1 & 1 * 255), B: uint8(corner >> 2 * 255), A: 255}
		opposite := color.NRGBA{R: ^c.R, G: ^c.G, B: ^c.B, A: 255}
		if (reference{canvas(1, 1, c), canvas(1, 1, opposite), Rules{Threshold: 1}}).differs(image.Point{}) {
			t.Errorf("%v is past the limit from %v, so channelSlack would hide changes", c, opposite)
		}
	}
}
