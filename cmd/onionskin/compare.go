package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/compare"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/review"
)

func init() { commands = append(commands, newCompare) }

func newCompare(a *app) *cobra.Command {
	var record bool
	var rules *ruleFlags
	var files report.Files
	cmd := &cobra.Command{
		Use:   "compare BASE HEAD",
		Short: "Compare two stored builds",
		Long: `Compare two stored builds, under the rules that HEAD was captured with. Flags override them.

Each is a build id, a label, a branch or a commit, optionally after "REPO@". Git is asked about
any other name, such as HEAD or origin/main. A build with uncommitted changes or a filter does not
stand for its branch or commit: name it by its label, or by the id that onionskin builds shows.

Exits with 0 if nothing differs, 1 if something does, and 2 if a shot could not be compared or none was.`,
		Example: `  onionskin compare main my-branch
  onionskin compare acme/web@v1.2 3f9c2ab --record --json`,
		Args: takes(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flag := rules.first(); record && flag != "" {
				return fmt.Errorf("--record cannot go with --%s: the viewer compares under the head's own rules, and could reach another verdict", flag)
			}
			return a.compareRefs(cmd.Context(), args[0], args[1], rules, record, &files)
		},
	}
	rules = addRuleFlags(cmd)
	cmd.Flags().BoolVar(&record, "record", false, "store the result, so that the viewer lists it")
	addReportFlags(cmd.Flags(), &files)
	return cmd
}

// refOutput is what compare --json says of each ref.
type refOutput struct {
	Ref     string             `json:"ref"`
	By      manifest.RefKind   `json:"by"`
	Warning string             `json:"warning,omitempty"`
	Build   manifest.BuildInfo `json:"build"`
}

func describeRef(found review.Found) refOutput {
	return refOutput{found.Ref, found.By, found.Doubt, found.BuildInfo}
}

func (a *app) compareRefs(ctx context.Context, baseRef, headRef string, rules *ruleFlags, record bool, files *report.Files) error {
	scope, err := a.openScope(ctx)
	if err != nil {
		return err
	}
	base, head, err := scope.FindBoth(ctx, baseRef, headRef)
	if err != nil {
		return err
	}
	judged, err := review.WithRules(head.Build, rules.apply)
	if err != nil {
		return err
	}
	c, err := review.Builds(ctx, scope.Catalog, base.Build, judged)
	if err != nil {
		return err
	}
	if err := files.Write(ctx, scope.Catalog, c); err != nil {
		return err
	}
	output := struct {
		*compare.Comparison
		BaseRef refOutput `json:"baseRef"`
		HeadRef refOutput `json:"headRef"`
		Result  string    `json:"result,omitempty"`
	}{Comparison: c, BaseRef: describeRef(base), HeadRef: describeRef(head)}
	text := report.Refs(base, head, time.Now()) + report.Comparison(c)
	// An empty result would be listed as one without changes.
	if record && !c.Empty() {
		result, err := review.Record(ctx, scope.Catalog, c, tool(), warn)
		if err != nil {
			return err
		}
		output.Result = result.ID
		text += fmt.Sprintf("Recorded as %s\n", result.ID)
	}
	err = a.conclude(output, text, c.Complete(), c.Differs())
	if c.Empty() && errors.Is(err, errIncomplete) {
		return errors.New("nothing was compared, as no shot was captured in both builds: capture them with the same --only, or without it")
	}
	return err
}
