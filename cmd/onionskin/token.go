package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/report"
)

func init() { commands = append(commands, newTokens) }

func newTokens(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "tokens", Short: "List, make and revoke a server's tokens", Args: takes(0),
		Example: "  onionskin tokens --server https://shots.example.com",
		RunE: func(cmd *cobra.Command, _ []string) error {
			var tokens []api.Token
			if err := a.call(cmd, http.MethodGet, "tokens", nil, &tokens); err != nil {
				return err
			}
			text := ""
			for _, t := range tokens {
				text += report.Text(fmt.Sprintf("%s  %s  %s, for %s", t.ID, t.CreatedAt.Format(time.DateOnly), t.Name, cmp.Or(t.Project, "everything"))) + "\n"
			}
			return a.conclude(map[string]any{"tokens": tokens}, cmp.Or(text, "No tokens are stored.\n"), true, false)
		},
	}
	cmd.AddCommand(newCreateToken(a), &cobra.Command{
		Use: "revoke ID", Short: "End a token at once, and sign out the browsers that use it", Args: takes(1),
		Example: "  onionskin tokens revoke k3j7x2m4",
		RunE: func(cmd *cobra.Command, args []string) error {
			err := a.call(cmd, http.MethodDelete, "tokens/"+url.PathEscape(args[0]), nil, nil)
			if errors.Is(err, fs.ErrNotExist) {
				return errors.New("no token has that id: onionskin tokens lists them")
			} else if err != nil {
				return err
			}
			return a.conclude(map[string]string{"revoked": args[0]}, "Revoked\n", true, false)
		},
	})
	return cmd
}

func newCreateToken(a *app) *cobra.Command {
	var admin bool
	cmd := &cobra.Command{
		Use: "create NAME", Short: "Make a token for the repo's project, and print it once", Args: takes(1),
		Long:    "The name says whose the token is, and stands beside its verdicts.",
		Example: "  onionskin tokens create ci --repo acme/web\n  onionskin tokens create operations --admin",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			project := ""
			if admin && cmd.Flags().Changed("repo") {
				return errors.New("an admin's token is for every project: leave out --admin or --repo")
			}
			if !admin {
				if project, err = a.repoName(cmd.Context()); err != nil {
					return err
				}
			}
			var token api.Token
			if err := a.call(cmd, http.MethodPost, "tokens", map[string]any{"name": args[0], "project": project, "admin": admin}, &token); err != nil {
				return err
			}
			say("The token %s, for %s, is shown only this once:", token.ID, cmp.Or(token.Project, "everything"))
			return a.conclude(token, token.Secret+"\n", true, false)
		},
	}
	cmd.Flags().BoolVar(&admin, "admin", false, "let it do everything, in every project")
	return cmd
}
