package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/capture"
	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/remote"
	"github.com/onionskin/onionskin/backend/report"
)

func init() { commands = append(commands, newUpload) }

func newUpload(a *app) *cobra.Command {
	var c checkCommand
	var wait bool
	cmd := &cobra.Command{
		Use:   "upload SOURCE",
		Short: "Have a server capture a built Storybook or site",
		Long: `Sends the files that a server lacks, and queues their capture. The token is ONIONSKIN_TOKEN.

With --wait, it follows the capture, and then prints and exits as check does. Accept its changes
with onionskin approve --server URL.`,
		Example: `  onionskin upload storybook-static --server https://shots.example.com --wait`,
		Args:    takes(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.server == "" {
				return errors.New("upload needs --server URL, which onionskin serve prints")
			}
			if !wait {
				return a.queueUpload(cmd, args[0], &c.flags)
			}
			err := c.run(a, cmd, args[0])
			if hosted, ok := errors.AsType[hostedOnly](err); ok {
				return a.conclude(hosted.Outcome, "Hosted, and not captured: "+report.Text(hosted.LiveURL)+"\n", true, false)
			}
			return err
		},
	}
	c.add(a, cmd.Flags())
	for _, name := range localFlags {
		cmd.Flags().Lookup(name).Hidden = true
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "follow the capture, and compare it with the approved baseline")
	return cmd
}

// localFlags are about a browser on this machine.
var localFlags = []string{"browser", "workers", "header", "cookie"}

// hostedOnly ends a command that wanted shots from a server that takes none.
type hostedOnly struct{ *api.Outcome }

func (hostedOnly) Error() string { return "the server only hosts Storybooks, and captures nothing" }

// connect opens the server, once. A project's token says which repo this is.
func (a *app) connect(ctx context.Context) (_ *remote.Client, err error) {
	if a.server == "" {
		return nil, errors.New("this needs --server URL, which onionskin serve prints")
	}
	if a.client == nil {
		client, err := remote.Open(ctx, a.server, os.Getenv(api.TokenVariable), say)
		if err != nil {
			return nil, err
		}
		if a.client = client; a.config.Repo == "" {
			a.config.Repo = client.Session.Project
		}
	}
	return a.client, nil
}

func (a *app) submit(ctx context.Context, request capture.Request) (api.Job, remote.Sent, error) {
	job, sent, err := a.client.Submit(ctx, request, func(r *api.Request) { r.Keep = true })
	if err == nil {
		say("Sent %d of %d files. The job is at %s", sent.Sent, sent.Files, a.client.JobURL(job.ID))
	}
	return job, sent, err
}

// runOnServer is capture.Run on the server.
func (a *app) runOnServer(ctx context.Context, request capture.Request) (*manifest.Build, error) {
	job, _, err := a.submit(ctx, request)
	if err != nil {
		return nil, err
	}
	outcome, err := a.client.Await(ctx, job, request.Progress)
	if err != nil {
		return nil, err
	}
	if outcome.HostedOnly {
		return nil, hostedOnly{outcome}
	}
	if outcome.LiveURL != "" {
		say("Hosted at %s", outcome.LiveURL)
	}
	return request.Repo.Build(ctx, outcome.Build)
}

func (a *app) queueUpload(cmd *cobra.Command, location string, flags *captureFlags) error {
	var queued struct {
		Job string `json:"job"`
		URL string `json:"url"`
		remote.Sent
	}
	var repo, branch string
	cat, _, err := a.captureBy(cmd.Context(), location, flags, func(ctx context.Context, request capture.Request) (*manifest.Build, error) {
		repo, branch = request.Repo.Name(), request.Info.Branch
		job, sent, err := a.submit(ctx, request)
		queued.Job, queued.URL, queued.Sent = job.ID, a.client.JobURL(job.ID), sent
		return nil, err
	})
	if err != nil {
		return err
	}
	loop, err := a.loop(cmd, cat, repo, branch)
	if err == nil {
		err = loop.Forget(cmd.Context())
	}
	if err != nil {
		return err
	}
	return a.conclude(queued, fmt.Sprintf("Queued the job %s\n", queued.Job), true, false)
}
