package setup

import (
	"regexp"
	"strconv"
	"strings"
)

// yamlText writes text as a scalar that reads back as the same string, also in a flow sequence.
func yamlText(text string) string {
	plain := regexp.MustCompile(`^[A-Za-z]([\w./@ -]*[\w/])?$`)
	keyword := regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
	if plain.MatchString(text) && !keyword.MatchString(text) {
		return text
	}
	// YAML has every escape that Go writes.
	return strconv.Quote(text)
}

// shellWord writes text as one argument for sh.
func shellWord(text string) string {
	if regexp.MustCompile(`^[\w./:@-]+$`).MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// gitHubText keeps GitHub from evaluating any of text as an expression.
func gitHubText(text string) string {
	return yamlText(strings.ReplaceAll(text, "${{", "${{ '$' }}{{"))
}

// gitHubBranch writes a filter that matches only that branch. git forbids the other special characters.
func gitHubBranch(branch string) string {
	return yamlText(strings.NewReplacer("+", `\+`, "!", `\!`).Replace(branch))
}

// literalText keeps Buildkite and GitLab from expanding any of text as a variable.
func literalText(text string) string {
	return yamlText(strings.ReplaceAll(text, "$", "$$"))
}
