package capture

import (
	"slices"
	"sync"
)

// A stylesheet is trusted once this many stories have shown that they add it themselves.
const confirmationsNeeded = 2

// sheetTrust learns which stylesheets a library adds on first use. See inspect in inpage/residue.ts.
type sheetTrust struct {
	mu            sync.Mutex
	confirmations map[uint32]int
}

// confirm takes the sheets that cost a story its page, and those that it then added in a new one.
func (s *sheetTrust) confirm(blamed, injected []uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sheet := range blamed {
		if slices.Contains(injected, sheet) {
			if s.confirmations == nil {
				s.confirmations = map[uint32]int{}
			}
			s.confirmations[sheet]++
		}
	}
}

func (s *sheetTrust) trusted() (sheets []uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for sheet, count := range s.confirmations {
		if count >= confirmationsNeeded {
			sheets = append(sheets, sheet)
		}
	}
	return sheets
}
