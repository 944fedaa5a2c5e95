package capture

import (
	"slices"
	"sync"
)

// A stylesheet is trusted once this many stories have shown that they add it themselves.
const confirmationsNeeded = 2

// sheetTrust learns which styles are no trace of another story. See inspect in inpage/residue.ts.
type sheetTrust struct {
	mu            sync.Mutex
	confirmations map[uint32]int
}

// confirm takes the sheets that cost a story its page, if any, and how it fared in a new one.
func (s *sheetTrust) confirm(blamed []uint32, fresh outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.confirmations == nil {
		s.confirmations = map[uint32]int{}
	}
	s.confirmations[fresh.Backdrop] = confirmationsNeeded
	for _, sheet := range blamed {
		if slices.Contains(fresh.Injected, sheet) {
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
