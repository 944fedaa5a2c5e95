package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/pixel"
)

// ruleFlags override the comparison rules that come from elsewhere. Only those that are given apply.
type ruleFlags struct {
	flags     *pflag.FlagSet
	given     pixel.Rules
	tolerance int
	ignore    []string
}

func addRuleFlags(cmd *cobra.Command) *ruleFlags {
	r := &ruleFlags{flags: pflag.NewFlagSet("rules", pflag.ContinueOnError)}
	r.flags.Float64Var(&r.given.Threshold, "threshold", 0, "how far a pixel's colour may move, from 0 to 1")
	r.flags.IntVar(&r.tolerance, "tolerance", 0, "in place of a threshold, how far each channel may move, from 0 to 255")
	r.flags.Float64Var(&r.given.MaxChanged, "max-changed", 0, "how many pixels may change: a count or, below 1, a fraction")
	r.flags.BoolVar(&r.given.IncludeAntiAliasing, "include-anti-aliasing", false, "count the pixels that look like anti-aliasing too")
	r.flags.StringArrayVar(&r.ignore, "ignore", nil, "also leave out the area `X,Y,WIDTH,HEIGHT` on both sides (repeatable)")
	cmd.Flags().AddFlagSet(r.flags)
	cmd.MarkFlagsMutuallyExclusive("threshold", "tolerance")
	return r
}

// first returns the name of a flag that was given, if any was.
func (r *ruleFlags) first() (name string) {
	r.flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && name == "" {
			name = flag.Name
		}
	})
	return name
}

func (r *ruleFlags) apply(rules pixel.Rules) (pixel.Rules, error) {
	if r.flags.Changed("threshold") {
		rules.Threshold, rules.Tolerance = r.given.Threshold, nil
	}
	if r.flags.Changed("tolerance") {
		rules.Tolerance = &r.tolerance
	}
	if r.flags.Changed("max-changed") {
		rules.MaxChanged = r.given.MaxChanged
	}
	if r.flags.Changed("include-anti-aliasing") {
		rules.IncludeAntiAliasing = r.given.IncludeAntiAliasing
	}
	rules.Ignore = slices.Clone(rules.Ignore)
	for _, text := range r.ignore {
		var box pixel.Box
		if _, err := fmt.Sscanf(text+"\n", "%d,%d,%d,%d\n", &box.X, &box.Y, &box.Width, &box.Height); err != nil {
			return rules, fmt.Errorf("--ignore %q is not X,Y,WIDTH,HEIGHT in pixels, such as 0,0,200,40", text)
		}
		rules.Ignore = append(rules.Ignore, box)
	}
	return rules, rules.Validate()
}
