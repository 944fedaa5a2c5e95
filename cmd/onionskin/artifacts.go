package main

import (
	"github.com/spf13/pflag"

	"github.com/onionskin/onionskin/backend/report"
)

func addReportFlags(flags *pflag.FlagSet, files *report.Files) {
	flags.StringVar(&files.JUnit, "junit", "", "write JUnit XML to this `file`")
	flags.StringVar(&files.Page, "report", "", "write an HTML report, with its images inside, to this `file`")
}
