package forge

import (
	"context"
	"net/http"
	"strings"

	"github.com/google/go-github/v93/github"
)

const perPage = 100

// Comment is the one comment that a project keeps on a pull request.
type Comment struct {
	Pull int
	// Marker finds it again. Commit is what it speaks of, and CommitOf reads that from a body.
	Marker, Commit string
	CommitOf       func(body string) string
	// Write returns the body, given the one that it replaces.
	Write func(previous string) string
}

// Upsert creates or rewrites a comment, and returns its address. Once the pull request has moved on,
// it leaves another commit's comment as it is, and returns "".
func (r *Repo) Upsert(ctx context.Context, c Comment) (address string, err error) {
	err = r.retry(ctx, "write the comment", func() (err error) {
		address, err = r.upsert(ctx, c)
		return err
	})
	return address, err
}

func (r *Repo) upsert(ctx context.Context, c Comment) (string, error) {
	isOwn, err := r.ownComments(ctx)
	if err != nil {
		return "", err
	}
	found, err := r.marked(ctx, c, isOwn)
	if err != nil {
		return "", err
	}
	if len(found) == 0 {
		created, _, err := r.client.Issues.CreateComment(ctx, r.owner, r.name, c.Pull, github.IssueCommentRequest{Body: c.Write("")})
		if err != nil {
			return "", err
		}
		// Another run may have found none either. The older comment is the one that stays.
		if found, err = r.marked(ctx, c, isOwn); err != nil || len(found) == 0 || found[0].GetID() == created.GetID() {
			return created.GetHTMLURL(), err
		}
	}
	// This is read last, so that little can happen between it and the write.
	pull, err := r.readPull(ctx, c.Pull)
	if err != nil {
		return "", err
	}
	kept, address := found[0], ""
	if pull.Head == c.Commit || c.CommitOf(kept.GetBody()) == c.Commit {
		if body := c.Write(kept.GetBody()); body != kept.GetBody() {
			if _, _, err := r.client.Issues.UpdateComment(ctx, r.owner, r.name, kept.GetID(), github.IssueCommentRequest{Body: body}); err != nil {
				return "", err
			}
		}
		address = kept.GetHTMLURL()
	}
	for _, double := range found[1:] {
		// A newer commit's run moves its own words to the older comment, and then removes this one.
		if address != "" && pull.Head == c.Commit || c.CommitOf(double.GetBody()) == c.Commit {
			if reply, err := r.client.Issues.DeleteComment(ctx, r.owner, r.name, double.GetID()); err != nil && (reply == nil || reply.StatusCode != http.StatusNotFound) {
				return "", err
			}
		}
	}
	return address, nil
}

// ownComments tells the token's comments from those of people who have pasted the marker, whose
// hidden lines must not be believed. An app's token, such as that of Actions, has no user to ask for.
func (r *Repo) ownComments(ctx context.Context) (func(*github.User) bool, error) {
	me, _, err := r.client.Users.Get(ctx, "")
	if err != nil {
		if _, passing := pause(replyOf(err), err, 0); passing {
			return nil, err
		}
	}
	return func(author *github.User) bool {
		if me != nil {
			return author.GetLogin() == me.GetLogin()
		}
		return author.GetType() == "Bot"
	}, nil
}

// marked lists the comments with the marker, oldest first. A reply that quotes one does not count.
func (r *Repo) marked(ctx context.Context, c Comment, isOwn func(*github.User) bool) (found []*github.IssueComment, err error) {
	options := &github.IssueListCommentsOptions{ListOptions: github.ListOptions{PerPage: perPage}}
	for comment, err := range r.client.Issues.ListCommentsIter(ctx, r.owner, r.name, c.Pull, options) {
		if err != nil {
			return nil, err
		}
		if isOwn(comment.GetUser()) && strings.Contains("\n"+comment.GetBody(), "\n"+c.Marker) {
			found = append(found, comment)
		}
	}
	return found, nil
}
