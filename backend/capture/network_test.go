package capture_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/onionskin/onionskin/backend/manifest"
)

func serveAsset(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(must(os.ReadFile("testdata/assets/" + name)))
}

func TestOfflineLetsNothingOut(t *testing.T) {
	r := newRig(t)
	var reached atomic.Int32
	other := r.serve(func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	socket := strings.Replace(other, "http", "ws", 1)
	b := r.capture(r.site(map[string]string{
		"index.html": fmt.Sprintf(`<link rel=preconnect href=%[1]s><img src="%[1]s/a.png?token=hunter2"><iframe src=%[1]s/frame></iframe>
			<script>
				fetch("%[1]s/post", { method: "POST" }).catch(() => {});
				navigator.sendBeacon("%[1]s/beacon");
				new EventSource("%[1]s/events");
				new WebSocket("%[2]s/socket");
				new Worker("leak.js"), new SharedWorker("leak.js"), navigator.serviceWorker.register("leak.js");
			</script>`, other, socket),
		"leak.js": fmt.Sprintf(`fetch("%s/worker").catch(() => {}); new WebSocket("%s/worker")`, other, socket),
	}))
	b.wantNote("/index.html", "blocked: "+other+"/a.png?token=")
	b.wantNote("/index.html", "blocked: "+socket+"/socket")
	if reached.Load() != 0 || strings.Contains(r.storedText(), "hunter2") {
		t.Errorf("%d requests got out, or a query value was stored", reached.Load())
	}
}

func TestAnotherOriginIsFetchedOnceAndFrozenOnTheDefaultBranch(t *testing.T) {
	r := newRig(t)
	r.Offline = false
	var mu sync.Mutex
	colour, hits := "red.png", map[string]int{}
	cdn := r.serve(func(w http.ResponseWriter, request *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		hits[request.URL.Path]++
		switch request.URL.Path {
		case "/random":
			http.Redirect(w, request, "/photo", http.StatusFound)
			return
		case "/private":
			w.Header().Set("Cache-Control", "private")
		}
		serveAsset(w, colour)
	})
	files := map[string]string{}
	for i := range 4 {
		files[fmt.Sprint(i, ".html")] = fmt.Sprintf(`<img src=%[1]s/random><img src=%[1]s/private><img src="%[1]s/signed?X-Amz-Signature=1"><img src=%[1]s/excluded>`, cdn)
	}
	site := r.site(files)
	r.Frozen.Match = []string{"!/excluded$"}
	run := func(branch, serves string, frozenIsRed bool) {
		t.Helper()
		mu.Lock()
		colour, hits = serves, map[string]int{}
		mu.Unlock()
		r.info.Branch, r.info.DefaultBranch = branch, "trunk"
		b := r.capture(site)
		fresh := map[string]bool{"red.png": true}[serves]
		for i, isRed := range []bool{frozenIsRed, fresh, fresh, fresh} {
			want := blue
			if isRed {
				want = red
			}
			b.wantColour("/3.html", 60*i+5, 5, want)
		}
		mu.Lock()
		defer mu.Unlock()
		for path, count := range hits {
			if count > 1 {
				t.Errorf("%s was fetched %d times in one run", path, count)
			}
		}
	}
	run("feature", "blue.png", false)
	run("trunk", "red.png", true)
	run("feature", "blue.png", true)
}

func TestCredentialsGoOnlyToTheSource(t *testing.T) {
	r := newRig(t)
	r.Offline, r.info.Branch = false, "main"
	t.Setenv("TEST_TOKEN", "s3cret-header")
	r.Site.Headers, r.Site.Cookies = map[string]string{"X-Login": "${TEST_TOKEN}"}, map[string]string{"session": "s3cret-cookie"}
	var reached atomic.Int32
	other := r.serve(func(w http.ResponseWriter, request *http.Request) {
		reached.Add(1)
		if headers := fmt.Sprint(request.Header); strings.Contains(headers, "s3cret") {
			t.Errorf("%s %s on another origin got %s", request.Method, request.URL, headers)
		}
		serveAsset(w, "blue.png")
	})
	site := r.serve(func(w http.ResponseWriter, request *http.Request) {
		cookie, err := request.Cookie("session")
		switch {
		case err != nil || cookie.Value != "s3cret-cookie" || request.Header.Get("X-Login") != "s3cret-header":
			http.Error(w, "log in", http.StatusUnauthorized)
		case request.URL.Path == "/own.png":
			serveAsset(w, "red.png")
		case request.URL.Path == "/away":
			http.Redirect(w, request, other+"/redirected", http.StatusTemporaryRedirect)
		default:
			fmt.Fprintf(w, prologue+`<img src=/own.png><img src=%[1]s/direct><img src=/away><script>
				for (const url of ["%[1]s/post", "/away"]) fetch(url, { method: "POST", mode: "no-cors", credentials: "include" })</script>`, other)
		}
	})
	b := r.capture(r.list(site+"/a?key=s3cret-query", "/b", "/away"))
	for _, id := range []string{"/a?key", "/b"} {
		b.wantColour(id, 5, 5, red)
		b.wantColour(id, 125, 5, blue)
	}
	if reached.Load() < 4 || strings.Contains(r.storedText(), "s3cret") {
		t.Errorf("the other origin saw only %d requests, or a secret was stored", reached.Load())
	}

	r.Site.Cookies = nil
	r.capture(r.list(site)).wantStatus("/", manifest.Failed, "HTTP 401")
}

func TestAFrameFromAnotherOriginIsMaskedOrDrawn(t *testing.T) {
	r := newRig(t)
	r.Offline = false
	other := r.serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<body style="background: #c20">`) })
	frame := fmt.Sprintf(`<iframe loading=lazy src=%s style="display: block; border: 0"></iframe>`, other)
	site := r.site(map[string]string{"index.html": frame + `<div style="height: 5000px"></div>` + frame})
	b := r.capture(site)
	b.wantColour("/index.html", 5, 5, grey)
	b.wantColour("/index.html", 5, 5200, grey)
	b.wantNote("/index.html", "masked a frame from "+other)

	r.MaskFrames = false
	b = r.capture(site)
	b.wantColour("/index.html", 5, 5, red)
	b.wantColour("/index.html", 5, 5200, grey)
}

func TestHashRoutesAreSeparatePages(t *testing.T) {
	r := newRig(t)
	r.Workers = 1
	site := r.serve(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, prologue+`<body><script>document.body.style.background = location.hash == "#/red" ? "#c20" : "#04c"</script>`)
	})
	b := r.capture(r.list(site+"/#/red", "/#/blue"))
	b.wantColour("/#/red", 5, 5, red)
	b.wantColour("/#/blue", 5, 5, blue)
}

func TestTheFirstMessageOfAStreamIsShown(t *testing.T) {
	r := newRig(t)
	site := r.serve(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path != "/events" {
			fmt.Fprint(w, prologue+`<body><script>new EventSource("/events").onmessage = (e) => (document.body.style.background = e.data)</script>`)
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		time.Sleep(100 * time.Millisecond)
		fmt.Fprint(w, "data: #c20\n\n")
		_ = http.NewResponseController(w).Flush()
		<-request.Context().Done()
	})
	r.capture(r.list(site)).wantColour("/", 5, 5, red)
}
