package account

import (
	"context"

	"github.com/onionskin/onionskin/backend/api"
	"github.com/onionskin/onionskin/backend/database"
)

func (a *Accounts) projects(ctx context.Context, where string, args ...any) ([]api.Project, error) {
	return database.Select(ctx, a.db, func(p *api.Project) []any { return []any{database.JSON{Of: p}} },
		"SELECT settings FROM projects WHERE "+where+" ORDER BY name", args...)
}

// Projects lists them all, by name.
func (a *Accounts) Projects(ctx context.Context) ([]api.Project, error) {
	return a.projects(ctx, "TRUE")
}

// PublicProjects lists those that anyone may read.
func (a *Accounts) PublicProjects(ctx context.Context) ([]api.Project, error) {
	return a.projects(ctx, "public")
}

// Project returns a project, and makes it if it is new.
func (a *Accounts) Project(ctx context.Context, name string) (api.Project, error) {
	found, err := first(a.projects(ctx, "name = $1", name))
	if found != nil {
		return *found, nil
	}
	project := api.Project{Name: name}
	if err == nil {
		_, err = a.db.ExecContext(ctx, "INSERT INTO projects VALUES ($1, FALSE, $2) ON CONFLICT DO NOTHING", name, database.JSON{Of: project})
	}
	return project, err
}

// SetProject makes or replaces one.
func (a *Accounts) SetProject(ctx context.Context, p api.Project) error {
	_, err := a.db.ExecContext(ctx, "INSERT INTO projects VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET public = excluded.public, settings = excluded.settings",
		p.Name, p.Public, database.JSON{Of: p})
	return err
}
