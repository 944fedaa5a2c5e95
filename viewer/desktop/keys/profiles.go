package keys

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/ini.v1"
)

// Profiles lists the names in the user's AWS files. A file that cannot be read adds none.
func Profiles() []string {
	home, _ := os.UserHomeDir()
	var names []string
	for variable, name := range map[string]string{"AWS_CONFIG_FILE": "config", "AWS_SHARED_CREDENTIALS_FILE": "credentials"} {
		file, err := ini.Load(cmp.Or(os.Getenv(variable), filepath.Join(home, ".aws", name)))
		if err != nil {
			continue
		}
		for _, section := range file.SectionStrings() {
			// Other sections with two words, such as "sso-session work", are not profiles.
			if profile, marked := strings.CutPrefix(section, "profile "); marked || (section != ini.DefaultSection && !strings.Contains(section, " ")) {
				names = append(names, profile)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
