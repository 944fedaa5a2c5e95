package capture

import (
	"context"

	"github.com/onionskin/onionskin/backend/manifest"
	"github.com/onionskin/onionskin/backend/source"
)

// Survey is what a capture knows before its first shot.
type Survey struct {
	Environment map[string]string
	// Options is a digest of the settings and rules that decide a shot.
	Options string
	// Subjects has a failed shot for each subject of the build, to stand for it if it is never shot.
	Subjects []manifest.Shot
	// Due has the ids of those that are neither left out nor inherited.
	Due map[string]bool
}

// Look does all of a capture but the shooting, so that its work can be divided.
func Look(ctx context.Context, request Request) (*Survey, error) {
	survey := &Survey{Due: map[string]bool{}}
	request.Keep, request.Progress = false, nil
	build, err := shoot(ctx, request, survey)
	if err != nil {
		return nil, err
	}
	survey.Environment = build.Environment
	return survey, nil
}

func (r *run) fillSurvey(due []source.Subject) {
	r.survey.Options = r.settingsDigest()
	for _, subject := range r.Source.Subjects {
		if !subject.Test || r.plan.Tests {
			r.survey.Subjects = append(r.survey.Subjects, r.plan.unshot(subject, manifest.Failed, "it was not shot").shot)
		}
	}
	for _, subject := range due {
		r.survey.Due[subject.ID] = true
	}
}
