package browser

import (
	"context"
	"sync"
	"time"

	"github.com/mafredri/cdp/protocol/target"
)

// A frame's first request can overtake the news that the frame exists.
const frameNewsDelay = 500 * time.Millisecond

type role int

const (
	foreign role = iota
	topFrame
	subframe
	// background is a service worker or a shared one.
	background
)

// owners tells this program's requests from those of others who use the same remote browser.
type owners struct {
	// frames maps the ids of frames and workers to roles.
	frames   sync.Map
	contexts sync.Map
}

func (b *Browser) roleOf(frame string) role {
	ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
	defer cancel()
	for deadline := time.Now().Add(frameNewsDelay); ; time.Sleep(5 * time.Millisecond) {
		if known, ok := b.owners.frames.Load(frame); ok {
			return known.(role)
		}
		if b.process != nil {
			return background
		}
		// A page or a worker is a target of the same id.
		found := foreign
		if reply, err := b.root.Target.GetTargetInfo(ctx, target.NewGetTargetInfoArgs().SetTargetID(target.ID(frame))); err == nil {
			if id := reply.TargetInfo.BrowserContextID; id != nil {
				if _, ours := b.owners.contexts.Load(*id); ours {
					found = background
				}
			}
		} else if time.Now().Before(deadline) {
			continue
		}
		known, _ := b.owners.frames.LoadOrStore(frame, found)
		return known.(role)
	}
}
