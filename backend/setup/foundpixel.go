package setup

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/onionskin/onionskin/backend/catalog"
	"github.com/onionskin/onionskin/backend/config"
)

// importer carries the options of a found-pixel file over.
type importer struct {
	*Result
	file    gjson.Result
	options *Options
}

func (r *Result) importFoundPixel(p *project, options *Options, given Options) error {
	text, err := config.ReadJSON(p.foundPixel)
	if err != nil {
		return err
	}
	r.Imported = p.relative(p.foundPixel)
	m := importer{r, gjson.ParseBytes(text), options}
	if !m.file.IsObject() {
		return fmt.Errorf("%s must hold an object", r.Imported)
	}
	// These are the defaults of found-pixel that are not ours, and that a team would notice.
	options.Set("defaultBranch", "master")
	m.stores(given.get("store"))
	options.Set("comment.heading", "📘 UI Review")
	options.Set("comment.marker", "<!-- found-pixel-comment -->")
	for _, e := range config.FoundPixel() {
		value := m.file.Get(e.Theirs)
		if value.Exists() && !strings.HasPrefix(e.Theirs, "screenshots.") && !strings.HasPrefix(e.Theirs, "s3.") {
			m.carry(e.Theirs, e.Ours, m.convert(e, value))
		}
	}
	m.listUnknown(m.file, "")

	if branch := options.get("defaultBranch"); p.checkout.DefaultBranch != "" && p.checkout.DefaultBranch != branch {
		r.advise(`Check "defaultBranch": found-pixel's is %s, and git's is %s.`, branch, p.checkout.DefaultBranch)
	}
	if options.get("viewerUrl") != "" {
		r.advise(`Run onionskin publish, and point "viewerUrl" at the viewer that it writes.`)
	}
	r.advise("Remove found-pixel's step from the pipeline, and then %s.", r.Imported)
	return nil
}

func (m importer) leave(name, format string, args ...any) {
	m.NotImported = append(m.NotImported, name+": "+fmt.Sprintf(format, args...))
}

// carry sets an option, unless its value is invalid. found-pixel ignored such a value too.
func (m importer) carry(theirs, ours string, value any) {
	trial := slices.Clone(*m.options)
	trial.Set(ours, value)
	if _, err := trial.settings(); err != nil {
		m.leave(theirs, "%v", err)
	} else if value != nil || ours == "hosting.status" {
		*m.options = trial
	}
}

// text returns an option that must be a string, or "".
func (m importer) text(name string) string {
	value := m.file.Get(name)
	if value.Type != gjson.String && value.Type != gjson.Null {
		m.leave(name, "it must be a string")
	}
	return value.Str
}

// bucket returns the store in the bucket that an option names, or "".
func (m importer) bucket(name, prefix string) string {
	bucket := m.text(name)
	if bucket == "" {
		return ""
	}
	store := strings.TrimSuffix("s3://"+bucket+"/"+strings.Trim(prefix, "/"), "/")
	if err := catalog.CheckLocation(catalog.Location{URL: store}); err != nil {
		m.leave(name, "%v", err)
		return ""
	}
	return store
}

// stores carries both buckets over. A store that the user chose replaces that of the screenshots.
func (m importer) stores(chosen string) {
	prefix := "public"
	if text := m.text("screenshots.uploadPrefix"); m.file.Get("screenshots.uploadPrefix").Type == gjson.String {
		prefix = text
	}
	theirs := m.bucket("screenshots.s3.bucket", prefix)
	store := strings.TrimSuffix(cmp.Or(chosen, theirs), "/")
	if store != "" {
		m.options.Set("store", store)
	}
	if region := m.text("screenshots.s3.region"); region != "" && sameBucket(store, theirs) {
		m.options.Set("s3.region", region)
	}
	if theirs != "" && store != theirs {
		m.leave("screenshots.s3", "--store replaces %s", theirs)
	}
	below, served := strings.CutPrefix(store+"/", theirs+"/")
	switch address := m.text("screenshots.baseUrl"); {
	case address == "":
	case theirs == "" || !served:
		m.leave("screenshots.baseUrl", `it does not serve the store; for thumbnails, set "publicUrl" to a URL that does`)
	default:
		m.carry("screenshots.baseUrl", "publicUrl", strings.TrimSuffix(strings.TrimRight(address, "/")+"/"+below, "/"))
		m.advise(`The store will hold built Storybooks too. If they are private, let "publicUrl" serve only the thumbnails.`)
	}
	if store != "" && store == theirs {
		m.advise(`Both tools write index.json in %s. While another repo runs found-pixel there, give "store" and "publicUrl" a subfolder.`, store)
	}
	m.hosting(store)
}

func (m importer) hosting(store string) {
	hosted, region := m.bucket("s3.bucket", ""), m.text("s3.region")
	if hosted == "" {
		return
	}
	if sameBucket(hosted, store) {
		m.leave("s3.bucket", `a Storybook's scripts must not share the viewer's origin, so hosting is off until "hosting.store" names another bucket`)
		return
	}
	name, host := strings.TrimPrefix(hosted, "s3://"), strings.TrimSuffix("s3."+region, ".")+".amazonaws.com"
	address := "https://" + name + "." + host
	if strings.Contains(name, ".") {
		// The certificate does not cover such a host name.
		address = "https://" + host + "/" + name
	}
	if m.carry("s3.bucket", "hosting.url", address); m.options.get("hosting.url") == "" {
		return
	}
	m.options.Set("hosting.store", hosted)
	if region != "" {
		m.options.Set("hosting.region", region)
	}
	m.advise(`"hosting.url" is the bucket's own address. Change it if a CDN serves the Storybooks.`)
}

func sameBucket(a, b string) bool {
	bucket := func(store string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(store, "s3://"), "/")
		return name
	}
	return a != "" && bucket(a) == bucket(b)
}

// convert gives a value the form that our option takes.
func (m importer) convert(e config.Equivalent, value gjson.Result) any {
	isList := slices.Contains([]string{"frozen.branches", "frozen.contentTypes", "frozen.match", "ignoreModules", "skipLabels", "fullReviewLabels"}, e.Ours)
	if !isList || value.Type == gjson.Null {
		return value.Value()
	}
	items := []string{}
	for _, item := range value.Array() {
		if item.Type != gjson.String {
			return value.Value()
		}
		items = append(items, item.Str)
	}
	switch e.Ours {
	case "frozen.match":
		return m.expressions(e.Theirs, items)
	case "ignoreModules":
		for i, pattern := range items {
			if items[i] = deepen(pattern); items[i] != pattern {
				m.advise(`Check "ignoreModules": * stays within a folder here, so %s became %s.`, pattern, items[i])
			}
		}
	}
	return items
}

// deepen lets a * that stands for the first or last folder of a glob stand for any number.
func deepen(pattern string) string {
	if strings.HasPrefix(pattern, "*/") {
		pattern = "*" + pattern
	}
	if strings.HasSuffix(pattern, "/*") {
		pattern += "*"
	}
	return pattern
}

// expressions keeps the JavaScript expressions that RE2 takes.
func (m importer) expressions(name string, patterns []string) []string {
	includes := func(pattern string) bool { return !strings.HasPrefix(pattern, "!") }
	kept := slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		_, err := regexp.Compile(strings.TrimPrefix(pattern, "!"))
		if err != nil {
			m.leave(name, "RE2 cannot take %s (%v)", pattern, err)
		}
		return err != nil
	})
	// A list that had lost all that it includes would cover every URL.
	if slices.ContainsFunc(patterns, includes) && !slices.ContainsFunc(kept, includes) {
		return append(config.Default().Frozen.Match, kept...)
	}
	return kept
}

func (m importer) listUnknown(section gjson.Result, prefix string) {
	seen := map[string]bool{}
	for key, value := range section.ForEach {
		name, all := prefix+key.Str, config.FoundPixel()
		isOption := slices.ContainsFunc(all, func(e config.Equivalent) bool { return e.Theirs == name })
		isSection := slices.ContainsFunc(all, func(e config.Equivalent) bool { return strings.HasPrefix(e.Theirs, name+".") })
		switch {
		case seen[name]:
			m.leave(name, "it is set twice, and only the first is taken")
		case name == "$schema":
		case strings.Contains(key.Str, ".") || !isOption && !isSection:
			m.leave(name, "found-pixel has no such option")
		case isSection && value.IsObject():
			m.listUnknown(value, name+".")
		case isSection && value.Type != gjson.Null:
			m.leave(name, "it must be an object")
		}
		seen[name] = true
	}
}
