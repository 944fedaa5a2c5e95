// Package account keeps a capture server's projects and tokens.
package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"strings"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/database"
)

// fixedID names the admin token that the environment sets. It is not stored, so changing it revokes it.
const fixedID = "environment"

// Accounts are those of one database.
type Accounts struct {
	db    *database.DB
	fixed *Holder
}

// Holder is a token that is in force. Hash is its SHA-256, which is all that is kept of it.
type Holder struct {
	api.Token
	Hash string
}

// New also accepts adminToken, unless that is empty.
func New(db *database.DB, adminToken string) *Accounts {
	a := &Accounts{db: db}
	if adminToken != "" {
		a.fixed = &Holder{api.Token{ID: fixedID, Name: "admin"}, hash(adminToken)}
	}
	return a
}

// A token is random, so a slow hash would add nothing.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (a *Accounts) tokens(ctx context.Context, where string, args ...any) ([]Holder, error) {
	return database.Select(ctx, a.db, func(h *Holder) []any {
		return []any{&h.ID, &h.Hash, &h.Name, &h.Project, database.Time{Of: &h.CreatedAt}}
	},
		"SELECT id, hash, name, project, created FROM tokens WHERE "+where+" ORDER BY created", args...)
}

// BySecret returns nil for a token that is unknown or revoked.
func (a *Accounts) BySecret(ctx context.Context, secret string) (*Holder, error) {
	if a.fixed != nil && a.fixed.Hash == hash(secret) {
		return a.fixed, nil
	}
	return first(a.tokens(ctx, "hash = $1", hash(secret)))
}

// ByID returns nil for a token that is unknown or revoked.
func (a *Accounts) ByID(ctx context.Context, id string) (*Holder, error) {
	if id == fixedID {
		return a.fixed, nil
	}
	return first(a.tokens(ctx, "id = $1", database.Text(id)))
}

func first[T any](rows []T, err error) (*T, error) {
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

// Tokens lists the stored ones, oldest first.
func (a *Accounts) Tokens(ctx context.Context) ([]api.Token, error) {
	holders, err := a.tokens(ctx, "TRUE")
	tokens := make([]api.Token, len(holders))
	for i, holder := range holders {
		tokens[i] = holder.Token
	}
	return tokens, err
}

// NewToken makes one for a project or, without one, for an admin.
func (a *Accounts) NewToken(ctx context.Context, name, project string) (api.Token, error) {
	t := api.Token{ID: strings.ToLower(rand.Text()[:8]), Name: name, Project: project, Secret: "osk_" + rand.Text()}
	err := a.db.QueryRowContext(ctx, "INSERT INTO tokens VALUES ($1, $2, $3, $4, "+a.db.Now+") RETURNING created",
		t.ID, hash(t.Secret), name, project).Scan(database.Time{Of: &t.CreatedAt})
	return t, err
}

// FirstAdmin makes an admin's token if there is none, and returns its secret. Otherwise that is empty.
func (a *Accounts) FirstAdmin(ctx context.Context) (string, error) {
	if admins, err := a.tokens(ctx, "project = ''"); err != nil || len(admins) > 0 || a.fixed != nil {
		return "", err
	}
	token, err := a.NewToken(ctx, "admin", "")
	return token.Secret, err
}

// Revoke ends a token at once, on every instance.
func (a *Accounts) Revoke(ctx context.Context, id string) error {
	result, err := a.db.ExecContext(ctx, "DELETE FROM tokens WHERE id = $1", database.Text(id))
	if err != nil {
		return err
	}
	if n, _ := result.RowsAffected(); n == 0 {
		return fmt.Errorf("no token has the id %q: %w", id, fs.ErrNotExist)
	}
	return nil
}
