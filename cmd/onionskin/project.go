package main

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/report"
)

func init() { commands = append(commands, newProjects) }

// call asks the server for something on a command's behalf.
func (a *app) call(cmd *cobra.Command, method, route string, value, into any) error {
	client, err := a.connect(cmd.Context())
	if err != nil {
		return err
	}
	return client.Call(cmd.Context(), method, route, value, into)
}

func newProjects(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "projects", Short: "List a server's projects, or set one up", Args: takes(0),
		Example: "  onionskin projects --server https://shots.example.com",
		RunE: func(cmd *cobra.Command, _ []string) error {
			var projects []api.Project
			if err := a.call(cmd, http.MethodGet, "projects", nil, &projects); err != nil {
				return err
			}
			text := ""
			for _, project := range projects {
				text += describeProject(project)
			}
			return a.conclude(map[string]any{"projects": projects}, cmp.Or(text, "There are no projects yet. An upload or a token makes one.\n"), true, false)
		},
	}
	cmd.AddCommand(newSetProject(a))
	return cmd
}

func newSetProject(a *app) *cobra.Command {
	var given api.Project
	var threshold, maxChanged float64
	var reset bool
	cmd := &cobra.Command{
		Use: "set NAME", Short: "Make a project, or change the settings that are given", Args: takes(1),
		Long:    "A project is a repo of the server's store. What it sets overrides an upload's own configuration.",
		Example: "  onionskin projects set acme/web --viewport 375x667,1280x720 --target chromium,edge",
		RunE: func(cmd *cobra.Command, args []string) error {
			var projects []api.Project
			if err := a.call(cmd, http.MethodGet, "projects", nil, &projects); err != nil {
				return err
			}
			p := api.Project{Name: args[0]}
			if i := slices.IndexFunc(projects, func(other api.Project) bool { return other.Name == p.Name }); i >= 0 && !reset {
				p = projects[i]
			}
			setters := map[string]func(){
				"public": func() { p.Public = given.Public }, "default-branch": func() { p.DefaultBranch = given.DefaultBranch },
				"viewport": func() { p.Viewports = given.Viewports }, "target": func() { p.Targets = given.Targets }, "github": func() { p.GitHub = given.GitHub },
				"threshold": func() { p.Threshold = &threshold }, "max-changed": func() { p.MaxChanged = &maxChanged },
			}
			cmd.Flags().Visit(func(flag *pflag.Flag) {
				if set := setters[flag.Name]; set != nil {
					set()
				}
			})
			if err := a.call(cmd, http.MethodPut, "projects", p, nil); err != nil {
				return err
			}
			return a.conclude(p, describeProject(p), true, false)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&given.Public, "public", false, "let anyone read it without a token")
	flags.StringVar(&given.DefaultBranch, "default-branch", "", "the branch whose baseline new branches start from")
	flags.StringSliceVar(&given.Viewports, "viewport", nil, "`WxH` to shoot at; repeatable")
	flags.Float64Var(&threshold, "threshold", 0, "how far a pixel's colour may move, from 0 to 1")
	flags.Float64Var(&maxChanged, "max-changed", 0, "pixels that may change: a count or, below 1, a fraction")
	flags.StringSliceVar(&given.Targets, "target", nil, "a browser target's `name`; up to three, the main one first")
	flags.StringVar(&given.GitHub, "github", "", "the `owner/name` that gets its statuses (default: its name)")
	flags.BoolVar(&reset, "reset", false, "forget the settings that are not given")
	return cmd
}

func describeProject(p api.Project) string {
	facts := []string{map[bool]string{true: "public", false: "private"}[p.Public]}
	for _, fact := range [][2]string{
		{"default branch", p.DefaultBranch}, {"viewports", strings.Join(p.Viewports, " ")}, {"targets", strings.Join(p.Targets, " ")},
		{"threshold", numberText(p.Threshold)}, {"max changed", numberText(p.MaxChanged)}, {"statuses to", p.GitHub},
	} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+" "+fact[1])
		}
	}
	return report.Text(p.Name+": "+strings.Join(facts, ", ")) + "\n"
}

func numberText(n *float64) string {
	if n == nil {
		return ""
	}
	return fmt.Sprint(*n)
}
