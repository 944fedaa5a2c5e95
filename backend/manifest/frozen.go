package manifest

import (
	"fmt"
	"time"
)

// Frozen records a resource from another origin, which later runs replay in place of fetching it.
type Frozen struct {
	Format    int       `json:"format"`
	CreatedAt time.Time `json:"createdAt"`
	// URL is for people, and has lost its query values. The record's key is a hash of the whole URL.
	URL         string `json:"url"`
	ContentType string `json:"contentType"`
	Body        Blob   `json:"body"`
}

// DecodeFrozen parses and validates the record of a frozen resource.
func DecodeFrozen(data []byte) (*Frozen, error) { return decode(data, (*Frozen).Validate) }

// Validate checks what readers rely on.
func (f *Frozen) Validate() error {
	if !f.Body.Valid() {
		return fmt.Errorf("%q is not the name of a blob", f.Body)
	}
	return CheckFormat(f.Format)
}
