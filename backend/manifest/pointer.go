package manifest

import "time"

// PointerKind separates the baselines of workflows that must not read each other's.
type PointerKind string

const (
	// Approved points at the build that a local check compares with.
	Approved PointerKind = "approved"
	// Latest points at a branch's newest CI build.
	Latest PointerKind = "latest"
	// Checked points at a checkout's last check. Its Fingerprint stands for the checkout.
	Checked PointerKind = "checked"
	// Imported points at what a checkout's baseline folder last held, and is named as Checked is.
	Imported PointerKind = "imported"
)

// PointerName identifies a pointer within a repo.
type PointerName struct {
	Kind    PointerKind `json:"kind"`
	Project string      `json:"project,omitempty"`
	Branch  string      `json:"branch,omitempty"`
	// Fingerprint is the environment that the pointer is for, or empty for any.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Pointer names a baseline build. It moves by compare-and-swap.
type Pointer struct {
	Format int `json:"format"`
	PointerName
	Build   string    `json:"build"`
	MovedAt time.Time `json:"movedAt"`
	// Base is the build that a check compared with, and Folder the baseline folder, if it used one.
	Base   string `json:"base,omitempty"`
	Folder string `json:"folder,omitempty"`
}
