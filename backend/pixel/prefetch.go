package pixel

import "runtime"

const (
	// bandsInUse is how many bands a comparison reads from: a row's neighbours may lie in the last.
	bandsInUse = 2
	// bandsAhead is how many more a prefetcher holds: one waiting, and one being decoded.
	bandsAhead = 2
)

// openAhead is open for a comparison that reads the first rows of the file. If it pays, they are
// decoded by the host, or on a goroutine of their own.
func (f *file) openAhead(rows int) bands {
	if f.delegates(rows) {
		return f.delegate(rows)
	}
	if runtime.GOMAXPROCS(0) == 1 || f.width*rows*rgb <= bandSize {
		return f.open(bandsInUse)
	}
	p := &prefetcher{ready: make(chan fetched, bandsAhead-1), stop: make(chan struct{})}
	go p.run(f.open(bandsInUse+bandsAhead), rows)
	return p
}

type prefetcher struct {
	ready chan fetched
	stop  chan struct{}
}

type fetched struct {
	rows []row
	err  error
}

func (p *prefetcher) run(source bands, rows int) {
	defer close(p.ready)
	defer source.close()
	for rows > 0 {
		band, err := source.next()
		select {
		case p.ready <- fetched{band, err}:
		case <-p.stop:
			return
		}
		if err != nil {
			break
		}
		rows -= len(band)
	}
	// The source owns the rows, and the reader may still be using them.
	<-p.stop
}

func (p *prefetcher) next() ([]row, error) {
	band := <-p.ready
	return band.rows, band.err
}

// close waits for the goroutine, so that the caller may reuse the PNG's bytes.
func (p *prefetcher) close() {
	close(p.stop)
	for open := true; open; {
		_, open = <-p.ready
	}
}
