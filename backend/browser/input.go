package browser

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/mafredri/cdp/protocol/dom"
	"github.com/mafredri/cdp/protocol/input"
	"github.com/mafredri/cdp/protocol/network"
	"github.com/mafredri/cdp/rpcc"
)

// Point moves the mouse to a place in the viewport, and may click there.
func (t *Tab) Point(ctx context.Context, x, y float64, click bool) error {
	events := []*input.DispatchMouseEventArgs{input.NewDispatchMouseEventArgs("mouseMoved", x, y)}
	if click {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			events = append(events, input.NewDispatchMouseEventArgs(kind, x, y).SetButton(input.MouseButtonLeft).SetClickCount(1))
		}
	}
	t.pointed = true
	for _, event := range events {
		if err := t.session.Input.DispatchMouseEvent(ctx, event); err != nil {
			return cause(err)
		}
	}
	return nil
}

// HoldHover keeps :hover on whatever the mouse is over now, wherever the page scrolls afterwards.
func (t *Tab) HoldHover(ctx context.Context) error {
	s := t.session
	document, err := s.DOM.GetDocument(ctx, dom.NewGetDocumentArgs().SetDepth(0))
	if err != nil {
		return cause(err)
	}
	hovered, err := s.DOM.QuerySelectorAll(ctx, dom.NewQuerySelectorAllArgs(document.Root.NodeID, "*|*:is(:hover)"))
	if err == nil {
		err = s.CSS.Enable(ctx)
	}
	for i := 0; err == nil && i < len(hovered.NodeIDs); i++ {
		err = rpcc.Invoke(ctx, "CSS.forcePseudoState", map[string]any{"nodeId": hovered.NodeIDs[i], "forcedPseudoClasses": []string{"hover"}}, nil, s.conn)
	}
	return cause(err)
}

// LiftPointer takes the mouse off the page, so that nothing else comes to lie under it.
func (t *Tab) LiftPointer(ctx context.Context) error {
	if !t.pointed {
		return nil
	}
	err := t.Point(ctx, -1, -1, false)
	t.pointed = false
	return err
}

// Type presses a key for each character. A newline is Enter.
func (t *Tab) Type(ctx context.Context, text string) error {
	const enterCode = 13
	for _, character := range text {
		key := string(character)
		down, up := input.NewDispatchKeyEventArgs("keyDown").SetText(key), input.NewDispatchKeyEventArgs("keyUp")
		if character == '\n' {
			key = "Enter"
			down.SetText("\r").SetWindowsVirtualKeyCode(enterCode)
			up.SetWindowsVirtualKeyCode(enterCode)
		}
		for _, event := range []*input.DispatchKeyEventArgs{down, up} {
			if err := t.session.Input.DispatchKeyEvent(ctx, event.SetKey(key)); err != nil {
				return cause(err)
			}
		}
	}
	return nil
}

// SetCookies gives the tab cookies for one origin.
func (t *Tab) SetCookies(ctx context.Context, origin string, cookies map[string]string) error {
	args := network.NewSetCookieArgs("", "").SetURL(origin).SetPath("/")
	// Without this, a cookie is bound to its scheme's default port.
	if port, err := strconv.Atoi(origin[strings.LastIndex(origin, ":")+1:]); err == nil {
		args.SetSourcePort(port)
	}
	for name, value := range cookies {
		args.Name, args.Value = name, value
		_, err := t.session.Network.SetCookie(ctx, args)
		if err != nil {
			return fmt.Errorf("the browser refuses the cookie %q: %w", name, cause(err))
		}
	}
	return nil
}
