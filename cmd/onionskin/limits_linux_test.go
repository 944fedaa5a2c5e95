package main

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/pixel"
)

// Each input here would take more than the cap to hold whole.
const (
	memoryCapKiB = 512 << 10
	gibibyte     = 1 << 30
)

// capped is a folder in which the CLI runs with a cap on its memory.
type capped struct {
	*testing.T
	dir string
}

func (c capped) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// The cap is a soft one, so that a browser can set its own.
func (c capped) command(args string) *exec.Cmd {
	cmd := exec.CommandContext(c.Context(), "sh", "-c", fmt.Sprintf("ulimit -S -d %d && exec onionskin %s", memoryCapKiB, args))
	// Each thread's stack counts against the cap.
	cmd.Dir, cmd.Env = c.dir, append(os.Environ(), "GOMAXPROCS=2", "ONIONSKIN_REPO=web", api.TokenVariable+"=token")
	return cmd
}

func (c capped) want(code int, args, message string) {
	c.Helper()
	cmd := c.command(args)
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code || !strings.Contains(string(out), message) {
		c.Errorf("%s: exit code %d, want %d and %q:\n%.600s", args, cmd.ProcessState.ExitCode(), code, message, out)
	}
}

func (c capped) write(name string, content []byte) {
	c.must(os.MkdirAll(filepath.Join(c.dir, filepath.Dir(name)), 0o777))
	c.must(os.WriteFile(filepath.Join(c.dir, name), content, 0o666))
}

// sparse writes a file of a gibibyte that takes no room.
func (c capped) sparse(name string) {
	c.write(name, nil)
	c.must(os.Truncate(filepath.Join(c.dir, name), gibibyte))
}

// store holds a build of one image, and returns the path of its manifest.
func (c capped) store(id string, image, elements []byte) string {
	cat, err := catalog.Open(c.Context(), catalog.Location{URL: filepath.Join(c.dir, ".onionskin")})
	c.must(err)
	repo, shot := cat.Repo("web"), manifest.Shot{Key: "a", ID: "a", Status: manifest.Captured, PixelHash: id, Width: 4, Height: 1}
	shot.Image, err = repo.PutBlob(c.Context(), image, ".png")
	c.must(err)
	shot.Elements, err = repo.PutBlob(c.Context(), elements, "")
	c.must(err)
	c.must(repo.PutBuild(c.Context(), &manifest.Build{BuildInfo: manifest.BuildInfo{ID: id, Branch: "main"}, Rules: pixel.DefaultRules(), Shots: []manifest.Shot{shot}}))
	return filepath.Join(".onionskin", manifest.BuildKey("web", id))
}

// inflating is a deflate stream of start and then a unit, repeated for a number of mebibytes.
func inflating(start, unit string, mebibytes int, end string) []byte {
	block := func(text string, finish func(*flate.Writer) error) []byte {
		var packed bytes.Buffer
		w, _ := flate.NewWriter(&packed, flate.DefaultCompression)
		_, _ = io.WriteString(w, text)
		_ = finish(w)
		return packed.Bytes()
	}
	middle := bytes.Repeat(block(strings.Repeat(unit, 1<<20/len(unit)), (*flate.Writer).Flush), mebibytes)
	return append(append(block(start, (*flate.Writer).Flush), middle...), block(end, (*flate.Writer).Close)...)
}

// gzipped has a member for each mebibyte, which a reader joins.
func gzipped(start, unit string, mebibytes int) []byte {
	member := func(text string) []byte {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = io.WriteString(w, text)
		_ = w.Close()
		return packed.Bytes()
	}
	return append(member(start), bytes.Repeat(member(strings.Repeat(unit, 1<<20/len(unit))), mebibytes)...)
}

// claimingPNG has a header that its data need not bear out.
func claimingPNG(width, height uint32, colourType byte, deflated []byte) []byte {
	file := []byte("\x89PNG\r\n\x1a\n")
	header := append(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("IHDR"), width), height), 8, colourType, 0, 0, 0)
	for _, chunk := range [][]byte{header, append([]byte("IDAT\x78\x9c"), deflated...), []byte("IEND")} {
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(chunk)-4)), chunk...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(chunk))
	}
	return file
}

func TestLimitsHoldUnderAMemoryCap(t *testing.T) {
	for name, test := range map[string]func(capped){
		"images": limitImages, "manifests": limitManifests, "shots": limitShots, "records": limitRecords,
		"lists": limitLists, "uploads": limitUploads, "pages": limitPages,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(capped{t, t.TempDir()})
		})
	}
}

func limitImages(c capped) {
	const grey, rgba = 0, 6
	zeros := inflating("", "\x00", 1024, "")
	c.write("plain.png", greyRow(0))
	c.write("huge/a.png", claimingPNG(60000, 60000, rgba, zeros))
	c.write("hollow/a.png", claimingPNG(16000, 16000, rgba, inflating("", "\x00", 0, "")))
	c.write("streamed/a.png", claimingPNG(4, 1, rgba, zeros))
	c.write("decoded/a.png", claimingPNG(4, 1, grey, zeros))
	c.sparse("long/a.png")
	for folder, message := range map[string]string{
		"huge": "60000x60000 is past the limit of 268435456 pixels", "hollow": "too little data for 16000x16000",
		"decoded": "too much pixel data", "long": "larger than the limit of 256 MiB",
	} {
		c.want(2, "diff plain.png "+folder+"/a.png", message)
		c.want(2, "capture "+folder, message)
	}
	// An image that is read row by row is not inflated past its last.
	c.want(1, "diff plain.png streamed/a.png", "4 pixels of 4x1")
}

func greyRow(level byte) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, &image.Gray{Pix: bytes.Repeat([]byte{level}, 4), Stride: 4, Rect: image.Rect(0, 0, 4, 1)})
	return file.Bytes()
}

func limitManifests(c capped) {
	c.store("sound", greyRow(0), []byte("-"))
	c.sparse(c.store("long", greyRow(0), []byte("-")))
	c.want(2, "compare sound long", "larger than the limit of")
	c.write(c.store("many", greyRow(0), []byte("-")), []byte(`{"format": 1, "id": "many", "repo": "web", "shots": [`+strings.Repeat("{},", 4<<20)+"{}]}"))
	c.want(2, "compare sound many", `"shots" has more items than the limit of 200000`)
}

func limitShots(c capped) {
	widths := "1"
	for i := range 500 {
		c.write(fmt.Sprintf("site/%d.html", i), nil)
	}
	for i := range 400 {
		widths += fmt.Sprint(",", i+2)
	}
	c.want(2, "capture site --offline --viewport "+widths, "200500 shots are over the limit of 200000")
}

// A record only explains a change, which is reported all the same.
func limitRecords(c capped) {
	const start, end = `{"scale": 1, "elements": [`, "{}]}"
	c.store("long", greyRow(0), inflating(start, " ", 1024, end))
	c.store("many", greyRow(255), inflating(start, "{},", 30, end))
	c.want(1, "compare long many", "nothing explains the pixels")
}

func limitLists(c capped) {
	c.write("long.xml.gz", gzipped("<urlset>", " ", 1024))
	c.want(2, "capture --browser false long.xml.gz", "larger than the limit of 50 MiB")
	c.write("many.xml.gz", gzipped("<urlset>", "<url/>", 45))
	c.want(2, "capture --browser false many.xml.gz", "more than the limit of 50000 pages")
	c.write("many.txt.gz", gzipped("http://localhost\n", "/\n", 45))
	c.want(2, "capture --browser false many.txt.gz", "more than the limit of 50000 pages")
}

func limitUploads(c capped) {
	server := c.command("serve --json --capture=false --addr 127.0.0.1:0")
	announced, err := server.StdoutPipe()
	c.must(err)
	c.must(server.Start())
	c.Cleanup(func() { _ = server.Wait() })
	var started struct{ URL string }
	c.must(json.NewDecoder(announced).Decode(&started))

	// The server must refuse by itself what our client would not send.
	c.sparse("site/film.mp4")
	film, err := os.Open(filepath.Join(c.dir, "site", "film.mp4"))
	c.must(err)
	request, err := http.NewRequestWithContext(c.Context(), http.MethodPut, started.URL+api.Prefix+"store/web/blobs/"+strings.Repeat("0", 64), film)
	c.must(err)
	request.ContentLength, request.Header = gibibyte, http.Header{"Authorization": {"Bearer token"}, "Expect": {"100-continue"}}
	response, err := http.DefaultClient.Do(request)
	c.must(err)
	defer response.Body.Close()
	if text, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusRequestEntityTooLarge || !strings.Contains(string(text), "larger than the limit") {
		c.Errorf("the server answers %s: %s", response.Status, text)
	}

	c.write("site/index.html", []byte("<p>Hello"))
	c.want(2, "upload site --server "+started.URL, `"film.mp4" is larger than the limit of 64 MiB`)
}

func limitPages(c capped) {
	c.write("site/index.html", []byte(`<body style="margin: 0"><div style="height: 2000000px; background: red">`))
	for _, width := range []string{"1280", "100"} {
		c.want(2, "capture site --offline --workers 1 --viewport "+width, "the page is too large to shoot: ")
	}
}
