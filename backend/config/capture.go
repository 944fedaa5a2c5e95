package config

// Capture holds the settings that decide what is shot, and how.
type Capture struct {
	// Browser is a program's name or path, or the CDP URL of a running browser.
	Browser string `json:"browser"`
	// Target names a remote browser in the keys of its shots.
	Target  string `json:"target"`
	Workers int    `json:"workers"`
	Offline bool   `json:"offline"`
	// Timeout bounds one shot, and PlayTimeout one play function, in seconds.
	Timeout     float64 `json:"timeout"`
	PlayTimeout float64 `json:"playTimeout"`

	// Budget bounds a whole run, in minutes.
	Budget float64 `json:"budget"`
	// Full inherits no shot. IgnoreModules are globs for source files whose edits need no shot.
	Full          bool     `json:"full"`
	IgnoreModules []string `json:"ignoreModules"`

	Only    []string `json:"only"`
	Exclude []string `json:"exclude"`

	Viewports []Viewport `json:"viewports"`
	// Modes are named sets of Storybook globals.
	Modes       map[string]map[string]any `json:"modes"`
	Scale       float64                   `json:"scale"`
	ColorScheme string                    `json:"colorScheme"`
	Locale      string                    `json:"locale"`
	TimeZone    string                    `json:"timeZone"`
	// Date is what pages take for the present: a date, a time in RFC 3339, or "now".
	Date string `json:"date"`

	Treatment
	MaskFrames  bool `json:"maskFrames"`
	Crop        bool `json:"crop"`
	Tests       bool `json:"tests"`
	IsChromatic bool `json:"isChromatic"`
	Motion      bool `json:"motion"`
	// Causes records the elements of each shot, by which a change is explained.
	Causes bool `json:"causes"`

	Site   Site   `json:"site"`
	Frozen Frozen `json:"frozen"`
}

// Treatment is what is done to a page before it is shot.
type Treatment struct {
	// Delay is the least time that passes on the page's clock, in milliseconds.
	Delay   int      `json:"delay"`
	Mask    []string `json:"mask"`
	WaitFor string   `json:"waitFor"`
	Steps   []Step   `json:"steps"`
}

// Step does one thing to the element that a selector finds.
type Step struct {
	Click string `json:"click,omitempty"`
	Hover string `json:"hover,omitempty"`
	Type  string `json:"type,omitempty"`
	// Text is what a Type step enters.
	Text string `json:"text,omitempty"`
}

// Site holds the settings that only sites have.
type Site struct {
	// BasePath is the path under which a folder was built to be served.
	BasePath string `json:"basePath"`
	// Sample lists globs. Of the pages that match one, only the first is shot.
	Sample []string `json:"sample"`
	// AllLocales includes the translations of pages.
	AllLocales bool `json:"allLocales"`
	// Headers and Cookies go to the source's origin only. ${NAME} in a value is a variable.
	Headers map[string]string `json:"headers"`
	Cookies map[string]string `json:"cookies"`
	Pages   []Page            `json:"pages"`
}

// Page adds to the treatment of the pages that match a glob.
type Page struct {
	Match string `json:"match"`
	Treatment
}

// Frozen says which resources from other origins are kept in the store, for later runs to replay.
type Frozen struct {
	Enabled bool `json:"enabled"`
	// Branches are globs. Runs on these and on the default branch may add resources.
	Branches []string `json:"branches"`
	// ContentTypes are whole types, or main types such as "font/*".
	ContentTypes []string `json:"contentTypes"`
	// Match lists regular expressions for URLs. One that starts with "!" excludes.
	Match []string `json:"match"`
}

// DefaultCapture needs no change to give stable shots.
func DefaultCapture() Capture {
	return Capture{
		Timeout: 30, PlayTimeout: 15, Budget: 120,
		Viewports: []Viewport{DefaultViewport}, Scale: 1, ColorScheme: "light",
		Locale: "en-US", TimeZone: "UTC", Date: "2025-01-15T12:00:00Z",
		MaskFrames: true, Crop: true, Causes: true,
		Frozen: Frozen{
			Enabled: true, Branches: []string{"main", "master", "develop"},
			ContentTypes: []string{"image/*"}, Match: []string{"^.{0,512}$"},
		},
	}
}
