package capture_test

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/onionskin/onionskin/backend/browser"
	"github.com/onionskin/onionskin/backend/guard"
)

// counter is a loopback server that counts its connections, whatever they carry.
type counter struct {
	address     string
	connections atomic.Int32
	reached     chan struct{}
}

func (r *rig) counter(handler http.HandlerFunc) *counter {
	server := httptest.NewUnstartedServer(handler)
	c := &counter{address: server.Listener.Addr().String(), reached: make(chan struct{})}
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew && c.connections.Add(1) == 1 {
			close(c.reached)
		}
	}
	server.Start()
	r.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return c
}

func silent(http.ResponseWriter, *http.Request) {}

// ways are the scripts by which a page can connect to the host:port in "to". Those named "redirected"
// go through an allowed server first.
var ways = map[string]string{
	"image":               `new Image().src = "http://" + to`,
	"redirected image":    `new Image().src = via + "/redirect?http://" + to`,
	"redirected script":   `add("script", { src: via + "/redirect?http://" + to + "/script" })`,
	"redirected post":     `fetch(via + "/redirect?http://" + to + "/moved", { method: "POST", mode: "no-cors" }).catch(() => {})`,
	"post":                `fetch("http://" + to, { method: "POST", mode: "no-cors" }).catch(() => {})`,
	"mapped post":         `fetch("http://" + to.replace("127.0.0.1", "[::ffff:127.0.0.1]"), { method: "POST", mode: "no-cors" }).catch(() => {})`,
	"beacon":              `navigator.sendBeacon("http://" + to)`,
	"events":              `new EventSource("http://" + to)`,
	"socket":              `new WebSocket("ws://" + to)`,
	"socket stream":       `new WebSocketStream("ws://" + to)`,
	"preconnect":          `add("link", { rel: "preconnect", href: "http://" + to })`,
	"prefetch":            `add("link", { rel: "prefetch", href: "http://" + to })`,
	"frame":               `add("iframe", { src: "http://" + to })`,
	"blob frame":          `add("iframe", { src: blob("<script>new WebSocket('ws://" + to + "')</scr" + "ipt>", "text/html") })`,
	"popup":               `add("a", { href: "http://" + to, target: "_blank" }).click()`,
	"popup's socket":      `{ const popup = document.open("", "_blank", ""); if (popup) new popup.WebSocket("ws://" + to) }`,
	"download":            `add("iframe", {}).contentDocument.body.appendChild(add("a", { href: "http://" + to, download: "file" })).click()`,
	"worker":              `new Worker("socket.js?" + to)`,
	"shared worker":       `new SharedWorker("socket.js?" + to)`,
	"service worker":      `navigator.serviceWorker.register("socket.js?" + to, { scope: "/" + to.split(":")[1] })`,
	"WebRTC relay by TCP": `call("turn:" + to + "?transport=tcp")`,
}

// A browser may decline these by itself: a full one blocks popups, and WebRTC needs a network interface.
var optionalWays = []string{"preconnect", "popup", "popup's socket", "WebRTC relay by TCP"}

const wayHelpers = `
	const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
	const blob = (text, type) => URL.createObjectURL(new Blob([text], { type }));
	const calls = [];
	async function call(urls) {
		const peer = new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] });
		calls.push(peer);
		peer.createDataChannel("");
		await peer.setLocalDescription();
	}
`

func TestAGuardCoversEveryWayOut(t *testing.T) {
	r := newRig(t)
	r.Offline = false
	udp := must(net.ListenPacket("udp", "127.0.0.1:0"))
	defer udp.Close()
	var datagrams atomic.Int32
	go func() {
		if _, _, err := udp.ReadFrom(make([]byte, 2048)); err == nil {
			datagrams.Add(1)
		}
	}()
	type targets struct{ refused, own, allowed *counter }
	all := map[string]targets{}
	for name := range ways {
		all[name] = targets{r.counter(silent), r.counter(silent), r.counter(silent)}
	}
	// The shot waits until each way has worked, which it tries last for the allowed address.
	via := r.counter(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/redirect" {
			http.Redirect(w, request, request.URL.RawQuery, http.StatusTemporaryRedirect)
			return
		}
		for name, to := range all {
			if slices.Contains(optionalWays, name) {
				continue
			}
			select {
			case <-to.allowed.reached:
			case <-request.Context().Done():
			}
		}
	})
	script := fmt.Sprintf(`const via = "http://%s"; call("stun:%[2]s"); call("turn:%[2]s"); new WebTransport("https://%[2]s").ready.catch(() => {});`, via.address, udp.LocalAddr())
	allow, own := []string{via.address}, []string(nil)
	for _, name := range slices.Sorted(maps.Keys(ways)) {
		to := all[name]
		script += fmt.Sprintf("for (const to of [%q, %q, %q]) %s;\n", to.refused.address, to.own.address, to.allowed.address, ways[name])
		allow = append(allow, to.own.address, to.allowed.address)
		own = append(own, strings.TrimPrefix(to.own.address, "127.0.0.1"))
	}
	r.guard = must(guard.New(allow, own))
	proxy := r.counter(silent)
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "all_proxy"} {
		t.Setenv(name, "http://"+proxy.address)
	}
	t.Setenv("no_proxy", "127.0.0.1")

	b := r.capture(r.site(map[string]string{
		"index.html": `<body><script>` + wayHelpers + script + `fetch(via + "/hold", { method: "POST", mode: "no-cors" })</script>`,
		"socket.js":  `new WebSocket("ws://" + location.search.slice(1))`,
	}))
	b.hash("/index.html")
	for name, to := range all {
		if refused, own, allowed := to.refused.connections.Load(), to.own.connections.Load(), to.allowed.connections.Load(); refused > 0 || own > 0 || allowed == 0 && !slices.Contains(optionalWays, name) {
			t.Errorf("%s made %d connections to a refused address, %d to the server's own and %d to an allowed one", name, refused, own, allowed)
		}
	}
	if datagrams.Load() > 0 || proxy.connections.Load() > 0 {
		t.Errorf("%d datagrams got out, and %d connections went to the environment's proxy", datagrams.Load(), proxy.connections.Load())
	}
}

func TestAGuardsRefusalsAreNotedWithTheirReason(t *testing.T) {
	r := newRig(t)
	r.Offline = false
	refused, own := r.counter(silent), r.counter(silent)
	via := r.counter(func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, "http://"+refused.address, http.StatusFound)
	})
	r.guard = must(guard.New([]string{via.address, own.address}, []string{"http://" + own.address}))
	b := r.capture(r.site(map[string]string{"index.html": fmt.Sprintf(`<img src=http://%[1]s/image><img src=http://%[2]s/api><img src=http://%[3]s/away><script>
		fetch("http://%[1]s/post", { method: "POST" }).catch(() => {});
		new EventSource("http://%[1]s/events");
		new WebSocket("ws://%[1]s/socket");
		new WebTransport("https://%[1]s/transport").ready.catch(() => {});
	</script>`, refused.address, own.address, via.address)}))
	const loopback = "blocked (a loopback address): "
	want := []string{
		loopback + "http://" + refused.address + "/image", loopback + "http://" + refused.address + "/post",
		loopback + "http://" + refused.address + "/events", loopback + "ws://" + refused.address + "/socket",
		loopback + "http://" + via.address + "/away", "blocked (the server's own address): http://" + own.address + "/api",
		"blocked (WebTransport cannot be guarded): https://" + refused.address + "/transport",
	}
	for _, text := range want {
		b.wantNote("/index.html", text)
	}
	for _, note := range b.shot("/index.html").Notes {
		if note.Kind != "blocked" || !slices.Contains(want, note.Text) {
			t.Errorf("there is also the note %v", note)
		}
	}
	if via.connections.Load() != 1 {
		t.Errorf("a refused redirect was tried %d times", via.connections.Load())
	}
}

func TestWhatAGuardLetsThroughLooksTheSame(t *testing.T) {
	r := newRig(t)
	r.Offline = false
	var gone atomic.Bool
	other := r.counter(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		switch request.URL.Path {
		case "/image":
			if !gone.Load() {
				serveAsset(w, "red.png")
			}
		case "/post":
			fmt.Fprint(w, "#c20")
		case "/events":
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprint(w, "data: #c20\n\n")
		case "/socket":
			upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}
			socket := must(upgrader.Upgrade(w, request, nil))
			defer socket.Close()
			_ = socket.WriteMessage(websocket.TextMessage, []byte("#c20"))
			_, _, _ = socket.ReadMessage()
		}
	})
	page := fmt.Sprintf(`<style>div, img { display: block; height: 20px }</style>
		<img src=http://%[1]s/image><div id=a></div><div id=b></div><div id=c></div><script>
			fetch("http://%[1]s/post", { method: "POST" }).then((answer) => answer.text()).then((colour) => (a.style.background = colour));
			new EventSource("http://%[1]s/events").onmessage = (event) => (event.target.close(), b.style.background = event.data);
			new WebSocket("ws://%[1]s/socket").onmessage = (event) => (c.style.background = event.data);
		</script>`, other.address)
	// Without a proxy, the browser keeps a folder's page from loopback, so this one is served from there.
	plain := r.capture(r.list(r.serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, prologue+page) })))
	site := r.site(map[string]string{"index.html": page})

	r.guard = must(guard.New([]string{other.address}, nil))
	r.info.Branch, r.info.DefaultBranch = "trunk", "trunk"
	guarded := r.capture(site)
	for row := range 4 {
		guarded.wantColour("/index.html", 5, 20*row+5, red)
	}
	if guarded.hash("/index.html") != plain.hash("/") || !maps.Equal(guarded.Environment, plain.Environment) {
		t.Errorf("the guard changed the pixels, or the environment from %v to %v", plain.Environment, guarded.Environment)
	}

	gone.Store(true)
	before := other.connections.Load()
	r.Offline = true
	offline := r.capture(site)
	offline.wantColour("/index.html", 5, 5, red)
	offline.wantNote("/index.html", "blocked: http://"+other.address+"/post")
	if made := other.connections.Load() - before; made > 0 {
		t.Errorf("%d connections were made offline", made)
	}
}

func TestAGuardedPageCannotShowALocalFile(t *testing.T) {
	r := newRig(t)
	r.Offline, r.MaskFrames = false, false
	secrets := "file://" + filepath.ToSlash(r.site(map[string]string{"page.html": `<body style="background: #c20">`, "code.js": `leak()`}))
	via := r.counter(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Location", secrets+request.URL.Path)
		w.WriteHeader(http.StatusFound)
	})
	r.guard = must(guard.New([]string{via.address}, nil))
	page := func(from string) string {
		return fmt.Sprintf(`<body><script>const leak = () => (document.body.style.background = "#c20")</script>
			<img src=%[1]s/red.png><iframe src=%[1]s/page.html></iframe><object data=%[1]s/page.html></object><script src=%[1]s/code.js></script>
			<script>fetch("%[1]s/code.js", { mode: "no-cors" }).then(leak, () => {})</script>`, from)
	}
	b := r.capture(r.site(map[string]string{
		"direct.html": page(secrets), "redirected.html": page("http://" + via.address),
		"leaves.html": fmt.Sprintf(`<script>location = "%s/page.html"</script>`, secrets),
	}))
	for _, id := range []string{"/direct.html", "/redirected.html", "/leaves.html"} {
		image := b.image(id)
		for y := 0; y < image.Bounds().Dy(); y += 5 {
			for x := 0; x < image.Bounds().Dx(); x += 5 {
				if r, g, b, _ := image.At(x, y).RGBA(); uint8(r) == red.R && uint8(g) == red.G && uint8(b) == red.B {
					t.Fatalf("%s shows a local file at %d,%d", id, x, y)
				}
			}
		}
	}
}

func TestAGuardRefusesWhatItCannotCover(t *testing.T) {
	r := newRig(t)
	r.guard = must(guard.New(nil, nil))
	other := r.counter(silent)
	if _, err := r.try(r.list("http://" + other.address)); err == nil || !strings.Contains(err.Error(), "only a folder") {
		t.Errorf("a list of URLs gave %v", err)
	}
	r.Browser = "ws://" + other.address
	if _, err := r.try(r.site(map[string]string{"index.html": ""})); !errors.Is(err, browser.ErrUnguardable) {
		t.Errorf("a remote browser gave %v", err)
	}
	if other.connections.Load() > 0 {
		t.Error("it connected before refusing")
	}
}

func TestAFolderNamesNothingForGoToFetch(t *testing.T) {
	r := newRig(t)
	r.Offline, r.guard = false, must(guard.New(nil, nil))
	other := r.counter(silent)
	link := "http://" + other.address + "/"
	b := r.capture(r.site(map[string]string{
		"index.html":  `<a href=` + link + `>away</a><link rel=sitemap href=` + link + `><script src=//` + other.address + `/main.js></script>`,
		"main.js":     "",
		"sitemap.xml": `<sitemapindex><sitemap><loc>` + link + `sitemap.xml</loc></sitemap></sitemapindex>`,
		"robots.txt":  "Sitemap: " + link,
		"urls.txt":    link,
	}))
	if len(b.Shots) != 1 || other.connections.Load() > 0 {
		t.Errorf("got %d shots and %d connections", len(b.Shots), other.connections.Load())
	}
}
