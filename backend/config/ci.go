package config

// CI holds the settings of the ci commands.
type CI struct {
	// BuildCommand writes the source to OutputDir. Both are run or read in the project's folder.
	BuildCommand string `json:"buildCommand"`
	OutputDir    string `json:"outputDir"`
	// BaseWait bounds the wait for a base that is being built, in minutes.
	BaseWait float64 `json:"baseWait"`
	// Differences are shot again unless more subjects than ReshootMaxStories have one. A difference
	// in more than the fraction ReshootBelow of its shot is reported at once.
	ReshootMaxStories int     `json:"reshootMaxStories"`
	ReshootBelow      float64 `json:"reshootBelow"`
}

func defaultCI() CI {
	return CI{BuildCommand: "npm run build-storybook", OutputDir: "storybook-static", BaseWait: 5, ReshootMaxStories: 100, ReshootBelow: 1}
}
