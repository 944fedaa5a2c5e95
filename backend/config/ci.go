package config

import (
	"encoding/json"
	"errors"
)

// CI holds the settings of the ci commands.
type CI struct {
	// BuildCommand writes the source to OutputDir. Both are run or read in the project's folder.
	BuildCommand string `json:"buildCommand"`
	OutputDir    string `json:"outputDir"`
	// ArtifactsDir gets a review's result and reports, where the service can keep them.
	ArtifactsDir string `json:"artifactsDir"`
	// BaseWait bounds the wait for a base that is being built, in minutes.
	BaseWait float64 `json:"baseWait"`
	// Without Baselines, a base's stored shots are not used: its files are shot in each review.
	Baselines bool `json:"baselines"`
	// Differences are shot again unless more subjects than ReshootMaxStories have one. A difference
	// in more than the fraction ReshootBelow of its shot is reported at once.
	ReshootMaxStories int     `json:"reshootMaxStories"`
	ReshootBelow      float64 `json:"reshootBelow"`

	// ViewerURL is where the viewer is hosted.
	ViewerURL string `json:"viewerUrl"`
	// PublicURL serves the store's root to anyone. Only the thumbnails need be readable there.
	PublicURL string `json:"publicUrl"`

	SkipLabels       []string `json:"skipLabels"`
	FullReviewLabels []string `json:"fullReviewLabels"`
	RequireReview    Authors  `json:"requireReview"`
	Codeowners       bool     `json:"codeowners"`

	GitHub  GitHub  `json:"github"`
	Comment Comment `json:"comment"`
	Hosting Hosting `json:"hosting"`
}

// GitHub names the repository to report to. The API's address never stands in the file, since a
// branch could then send a reviewer's token anywhere.
type GitHub struct {
	Repo string `json:"repo"`
}

// Comment shapes the pull request's comment.
type Comment struct {
	Heading string `json:"heading"`
	// Marker is the hidden line by which the comment is found again.
	Marker   string `json:"marker"`
	MaxChars int    `json:"maxChars"`
}

// Hosting says where built Storybooks are published. It is off while Store is empty.
type Hosting struct {
	Store string `json:"store"`
	// Region is the bucket's, if it is not that of the main store.
	Region string `json:"region"`
	// URL serves Store's root.
	URL string `json:"url"`
	// Status names the commit status that links to the Storybook. Null or empty posts none.
	Status *string `json:"status"`
}

// Authors are patterns for logins, in which only * and ? are special. In the file they may also
// be one pattern, true for everyone or false for no one.
type Authors []string

// UnmarshalJSON reads any of those forms.
func (a *Authors) UnmarshalJSON(text []byte) error {
	switch one := ""; {
	case string(text) == "null":
	case string(text) == "true":
		*a = Authors{"*"}
	case string(text) == "false":
		*a = Authors{}
	case json.Unmarshal(text, &one) == nil:
		*a = Authors{one}
	case json.Unmarshal(text, (*[]string)(a)) != nil:
		return errors.New("requireReview must be true, false, a pattern or a list of patterns")
	}
	return nil
}

func defaultCI() CI {
	return CI{
		BuildCommand: "npm run build-storybook", OutputDir: "storybook-static", ArtifactsDir: "artifacts",
		BaseWait: 5, Baselines: true, ReshootMaxStories: 100, ReshootBelow: 1,
		SkipLabels: []string{"skip-ui-review"}, FullReviewLabels: []string{"full-ui-review"},
		RequireReview: Authors{"*[bot]"}, Codeowners: true,
		Comment: Comment{Heading: "UI Review", Marker: "<!-- onionskin-comment -->", MaxChars: 62000},
		Hosting: Hosting{Status: new("Storybook")},
	}
}
