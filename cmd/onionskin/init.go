package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/setup"
)

func init() { commands = append(commands, newInit) }

func newInit(a *app) *cobra.Command {
	request := setup.Request{Dir: "."}
	cmd := &cobra.Command{
		Use:     "init",
		Short:   "Write a configuration and a CI pipeline, importing found-pixel's options",
		Example: "  onionskin init --store s3://shots/ui\n  onionskin init --ci buildkite",
		Args:    takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("config") {
				return errors.New("init takes no --config: run it in the project's folder")
			}
			c := a.config
			for _, given := range []struct {
				flag, option string
				value        any
			}{
				{"store", "store", c.Store}, {"repo", "repo", c.Repo}, {"project", "project", c.Project},
				{"s3-endpoint", "s3.endpoint", c.S3.Endpoint}, {"s3-region", "s3.region", c.S3.Region},
				{"s3-path-style", "s3.pathStyle", c.S3.PathStyle}, {"s3-instance-role", "s3.instanceRole", c.S3.InstanceRole},
			} {
				if cmd.Flags().Changed(given.flag) && given.value != "" {
					request.Options.Set(given.option, given.value)
				}
			}
			result, err := setup.Run(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.conclude(result, printable(initText(result)), true, false)
		},
	}
	cmd.Flags().StringVar(&request.Service, "ci", "", "the `service`: github, buildkite or gitlab (default: detected)")
	cmd.Flags().StringVar(&request.Action, "action", "", "where a GitHub workflow finds the action, as `OWNER/REPO@REF` (default: onionskin@main of the repo's owner)")
	return cmd
}

func initText(r *setup.Result) string {
	var text strings.Builder
	if r.Imported != "" {
		fmt.Fprintf(&text, "imported   %s\n", r.Imported)
	}
	for _, file := range r.Files {
		fmt.Fprintf(&text, "%-10s %s\n", file.Status, file.Path)
	}
	if len(r.NotImported) > 0 {
		fmt.Fprintf(&text, "\nNot carried over:\n  %s\n", strings.Join(r.NotImported, "\n  "))
	}
	if r.Pipeline != "" {
		fmt.Fprintf(&text, "\nThe pipeline that was not written:\n\n%s", r.Pipeline)
	}
	text.WriteString("\nNext:\n")
	for i, step := range r.Next {
		fmt.Fprintf(&text, "  %d. %s\n", i+1, step)
	}
	return text.String()
}
