package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	cdpbrowser "github.com/mafredri/cdp/protocol/browser"
	"github.com/mafredri/cdp/protocol/emulation"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/protocol/page"
	"github.com/mafredri/cdp/protocol/runtime"
	"github.com/mafredri/cdp/protocol/storage"
	"github.com/mafredri/cdp/protocol/target"
	"github.com/mafredri/cdp/rpcc"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

// ErrNavigated means that the page went elsewhere while a script was being evaluated in it.
var ErrNavigated = errors.New("the page navigated away")

// TabOptions hold for a tab's whole life.
type TabOptions struct {
	// PageScript runs in every frame, and WorkerScript in every worker, before their own scripts.
	PageScript, WorkerScript string
	Locale, TimeZone         string
}

// Tab is a page with cookies, storage and a cache of its own. One goroutine uses it at a time.
type Tab struct {
	browser *Browser
	options TabOptions
	context cdpbrowser.ContextID
	id      target.ID
	session *session
	traffic *traffic
	workers sync.Map
	screen  Screen
	pointed bool
}

// NewTab opens a blank tab. The caller closes it.
func (b *Browser) NewTab(ctx context.Context, options TabOptions) (*Tab, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	created, err := b.root.Target.CreateBrowserContext(ctx, b.contextArgs())
	if err != nil {
		return nil, cause(err)
	}
	t := &Tab{browser: b, options: options, context: created.BrowserContextID, traffic: newTraffic()}
	b.owners.contexts.Store(t.context, true)
	if err := t.open(ctx); err != nil {
		t.Close()
		return nil, cause(err)
	}
	return t, nil
}

func (t *Tab) open(ctx context.Context) error {
	root := t.browser.root
	opened, err := root.Target.CreateTarget(ctx, target.NewCreateTargetArgs("about:blank").SetBrowserContextID(t.context))
	if err != nil {
		return err
	}
	t.id = opened.TargetID
	// A page's main frame has the page's id.
	t.browser.owners.frames.Store(string(t.id), topFrame)
	attached, err := root.Target.AttachToTarget(ctx, target.NewAttachToTargetArgs(t.id).SetFlatten(true))
	if err != nil {
		return err
	}
	id := string(attached.SessionID)
	t.session = t.browser.link.attach(id, func(method string, params gjson.Result) { t.handle(id, method, params) })

	s, o := t.session, t.options
	return together(
		func() error { return s.Page.Enable(ctx) },
		func() error { return s.Emulation.SetScrollbarsHidden(ctx, emulation.NewSetScrollbarsHiddenArgs(true)) },
		func() error { return watch(ctx, s) },
		func() error {
			_, err := s.Page.AddScriptToEvaluateOnNewDocument(ctx, page.NewAddScriptToEvaluateOnNewDocumentArgs(o.PageScript))
			return err
		},
		func() error {
			return s.Emulation.SetFocusEmulationEnabled(ctx, emulation.NewSetFocusEmulationEnabledArgs(true))
		},
		func() error {
			return explain(s.Emulation.SetTimezoneOverride(ctx, emulation.NewSetTimezoneOverrideArgs(o.TimeZone)), "time zone", o.TimeZone)
		},
		func() error {
			return explain(s.Emulation.SetLocaleOverride(ctx, emulation.NewSetLocaleOverrideArgs().SetLocale(o.Locale)), "locale", o.Locale)
		},
		func() error {
			// Any agent but the empty one, even the browser's own, blanks navigator.userAgentData.
			args := emulation.NewSetUserAgentOverrideArgs("").SetAcceptLanguage(o.Locale)
			return s.Emulation.SetUserAgentOverride(ctx, args)
		},
		func() error {
			args := cdpbrowser.NewSetDownloadBehaviorArgs("deny").SetBrowserContextID(t.context)
			return root.Browser.SetDownloadBehavior(ctx, args)
		},
	)
}

// watch reports a target's requests, without keeping their bodies, and attaches to its workers.
func watch(ctx context.Context, s *session) error {
	return together(
		func() error {
			return s.Network.Enable(ctx, network.NewEnableArgs().SetMaxTotalBufferSize(1).SetMaxResourceBufferSize(1).SetMaxPostDataSize(1))
		},
		func() error {
			return rpcc.Invoke(ctx, "Target.setAutoAttach", map[string]any{
				"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true,
				"filter": []any{map[string]string{"type": "worker"}},
			}, nil, s.conn)
		},
	)
}

func (t *Tab) handle(sessionID, method string, params gjson.Result) {
	switch method {
	case "Inspector.targetCrashed":
		t.browser.link.detach(sessionID)
	case "Page.javascriptDialogOpening":
		go t.dismiss(params.Get("type").Str, params.Get("message").Str)
	case "Page.frameAttached":
		t.browser.owners.frames.Store(params.Get("frameId").Str, subframe)
	case "Target.attachedToTarget":
		t.adoptWorker(params.Get("sessionId").Str)
	case "Target.detachedFromTarget":
		t.workers.Delete(params.Get("sessionId").Str)
	default:
		if t.browser.gate != nil {
			t.traffic.noteRefusals(t.browser.gate, method, params)
		}
		_, inWorker := t.workers.Load(sessionID)
		t.traffic.handle(method, params, string(t.id), inWorker)
	}
}

func (t *Tab) dismiss(kind, message string) {
	leaving := kind == "beforeunload"
	if !leaving {
		t.traffic.note(Incident{Kind: "dialog", Text: fmt.Sprintf("dismissed %s: %s", kind, message)})
	}
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	_ = t.session.Page.HandleJavaScriptDialog(ctx, page.NewHandleJavaScriptDialogArgs(leaving))
}

// Close discards the tab with all that it stored, even when its page hangs.
func (t *Tab) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	_ = t.browser.root.Target.DisposeBrowserContext(ctx, target.NewDisposeBrowserContextArgs(t.context))
	t.browser.owners.frames.Delete(string(t.id))
	t.browser.owners.contexts.Delete(t.context)
	if t.session != nil {
		t.browser.link.detach(t.session.id)
	}
}

// Navigate returns once the tab has a new document, which may still be loading.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	if strings.Contains(url, "#") {
		// From the same path, the browser would only move to the fragment.
		if err := t.Navigate(ctx, "about:blank"); err != nil {
			return err
		}
	}
	reply, err := t.session.Page.Navigate(ctx, page.NewNavigateArgs(url))
	if err == nil && reply.ErrorText != nil && *reply.ErrorText != "" {
		return errors.New(*reply.ErrorText)
	}
	return cause(err)
}

// Evaluate runs an expression in the page, awaits it, and decodes its value into result.
func (t *Tab) Evaluate(ctx context.Context, expression string, result any) error {
	return evaluate(ctx, t.session, expression, result)
}

func evaluate(ctx context.Context, s *session, expression string, result any) error {
	reply, err := s.Runtime.Evaluate(ctx, runtime.NewEvaluateArgs(expression).SetAwaitPromise(true).SetReturnByValue(true))
	switch {
	case err != nil:
		return cause(err)
	case reply.ExceptionDetails != nil:
		return reply.ExceptionDetails
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}

// Forget removes the tab's cookies, and all but the HTTP cache that it stored for an origin.
func (t *Tab) Forget(ctx context.Context, origin string) error {
	const kinds = "local_storage,indexeddb,cache_storage,service_workers,file_systems"
	return cause(together(
		func() error { return t.session.Network.ClearBrowserCookies(ctx) },
		func() error {
			return t.session.Storage.ClearDataForOrigin(ctx, storage.NewClearDataForOriginArgs(origin, kinds))
		},
	))
}

// together makes calls without waiting for one before the next.
func together(calls ...func() error) error {
	var group errgroup.Group
	for _, call := range calls {
		group.Go(call)
	}
	return group.Wait()
}

func explain(err error, setting, value string) error {
	if refused := (*rpcc.ResponseError)(nil); errors.As(err, &refused) {
		return fmt.Errorf("the browser does not know the %s %q", setting, value)
	}
	return err
}

// cause strips the library's wrapping from the errors that callers tell apart.
func cause(err error) error {
	var refused *rpcc.ResponseError
	switch {
	case errors.Is(err, ErrCrashed):
		return ErrCrashed
	case !errors.As(err, &refused):
		return err
	case strings.Contains(refused.Message, "crashed"):
		return ErrCrashed
	case strings.Contains(refused.Message, "context"), strings.Contains(refused.Message, "navigated"),
		strings.Contains(refused.Message, "Promise was collected"):
		return ErrNavigated
	}
	return err
}
