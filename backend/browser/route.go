package browser

import (
	"context"
	"net/http"

	"github.com/mafredri/cdp/protocol/fetch"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/tidwall/gjson"
)

// MaxBody is the largest response that can be handed to the browser, which takes messages of up
// to 100 MB, with the body in base64.
const MaxBody = 64 << 20

// Router decides what becomes of a request. It may block.
type Router func(*Request) Answer

// Request is an HTTP request that the browser is about to make.
type Request struct {
	Method, URL string
	Header      http.Header
	// Type is the protocol's resource type, such as "Document", "Image" or "Font".
	Type string
	// Subframe is set for the document of a frame, as against a tab's.
	Subframe bool
	// Background is set for the request of a service worker or a shared one, which no tab reports.
	Background bool
}

// Answer is a response, a refusal, or leave for the browser to make the request itself.
type Answer struct {
	// Status is 0 to let the request through.
	Status int
	// Header holds the response's headers or, for a request let through, its new ones if any.
	Header  http.Header
	Body    []byte
	Refusal Refusal
}

// Refusal is a reason for failing a request.
type Refusal string

// A page sees both as a network error; a tab's notes tell them apart.
const (
	Blocked     = Refusal(network.ErrorReasonBlockedByClient)
	Unreachable = Refusal(network.ErrorReasonConnectionFailed)
)

func (b *Browser) answer(paused gjson.Result) {
	request := &Request{
		Method: paused.Get("request.method").Str,
		URL:    paused.Get("request.url").Str,
		Type:   paused.Get("resourceType").Str,
		Header: http.Header{},
	}
	for name, value := range paused.Get("request.headers").ForEach {
		request.Header.Set(name.Str, value.Str)
	}
	var answer Answer
	if role := b.roleOf(paused.Get("frameId").Str); role != foreign {
		request.Subframe = request.Type == "Document" && role != topFrame
		request.Background = request.Type != "Document" && role == background
		answer = b.route(request)
	}
	if answer.Status == 0 {
		// Left to the browser, this follows the page's referrer policy through redirects.
		answer.Header.Del("Referer")
	}
	var headers []fetch.HeaderEntry
	for name, values := range answer.Header {
		for _, value := range values {
			headers = append(headers, fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	id := fetch.RequestID(paused.Get("requestId").Str)
	var err error
	switch {
	case answer.Refusal != "":
		err = b.root.Fetch.FailRequest(ctx, fetch.NewFailRequestArgs(id, network.ErrorReason(answer.Refusal)))
	case answer.Status == 0:
		err = b.root.Fetch.ContinueRequest(ctx, fetch.NewContinueRequestArgs(id).SetHeaders(headers))
	default:
		// The browser refuses a status that it has no phrase for.
		args := fetch.NewFulfillRequestArgs(id, answer.Status).SetResponsePhrase(http.StatusText(answer.Status) + " ")
		err = b.root.Fetch.FulfillRequest(ctx, args.SetResponseHeaders(headers).SetBody(answer.Body))
	}
	if err != nil {
		// Mostly the page has gone. If it has not, it must not wait for ever.
		_ = b.root.Fetch.FailRequest(ctx, fetch.NewFailRequestArgs(id, network.ErrorReasonFailed))
	}
}
