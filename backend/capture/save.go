package capture

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/motion"
	"github.com/onionskin/onionskin/backend/pixel"
	"github.com/onionskin/onionskin/backend/store"
)

// An image up to this size decodes in less time than its row hashes take to fetch.
const smallImagePixels = 1 << 20

// recordingBytes stands for the frames of a recording.
const recordingBytes = 4 << 20

// saver hashes and stores images while the tabs go on shooting. A store that fails ends the run.
type saver struct {
	ctx    context.Context
	group  *errgroup.Group
	repo   *catalog.Repo
	window *store.Window
	// cores bounds the images that are being decoded.
	cores chan struct{}

	mu    sync.Mutex
	shots []manifest.Shot
}

func newSaver(ctx context.Context, group *errgroup.Group, repo *catalog.Repo) *saver {
	return &saver{ctx: ctx, group: group, repo: repo, window: store.NewWindow(), cores: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// add records shots that have nothing left to store.
func (s *saver) add(shots ...manifest.Shot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shots = append(s.shots, shots...)
}

// save records a shot with its image. It blocks while the store is behind, which bounds memory.
func (s *saver) save(shot manifest.Shot, png, elements []byte, recording *motion.Recording) {
	size := len(png) + len(elements)
	if recording != nil {
		size += recordingBytes
	}
	s.window.Go(s.ctx, s.group, int64(size), func() error {
		if err := cmp.Or(s.store(&shot, png), s.storeElements(&shot, elements), s.storeMotion(&shot, recording)); err != nil {
			return fmt.Errorf("cannot store the image of %q: %w", shot.Key, err)
		}
		s.add(shot)
		return nil
	})
}

func (s *saver) store(shot *manifest.Shot, png []byte) (err error) {
	s.cores <- struct{}{}
	hashes, unreadable := pixel.Fingerprint(png)
	<-s.cores
	if unreadable != nil {
		shot.Status, shot.Error = manifest.Failed, fmt.Sprintf("%s: %v", shot.ID, unreadable)
		return nil //nolint:nilerr // The shot carries it.
	}
	shot.Status, shot.Width, shot.Height, shot.PixelHash = manifest.Captured, hashes.Width, hashes.Height, hashes.Hash
	if hashes.Width*hashes.Height > smallImagePixels {
		if shot.Rows, err = s.repo.PutBlob(s.ctx, hashes.Rows, ""); err != nil {
			return err
		}
	}
	shot.Image, err = s.repo.PutBlob(s.ctx, png, ".png")
	return err
}

func (s *saver) storeElements(shot *manifest.Shot, elements []byte) (err error) {
	if elements != nil {
		shot.Elements, err = s.repo.PutBlob(s.ctx, elements, "")
	}
	return err
}

func (s *saver) storeMotion(shot *manifest.Shot, recording *motion.Recording) error {
	if recording == nil {
		return nil
	}
	gif, err := recording.GIF()
	if err == nil {
		shot.Motion, err = s.repo.PutBlob(s.ctx, gif, ".gif")
	}
	return err
}
