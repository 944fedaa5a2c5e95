package report

import (
	"cmp"
	"encoding/xml"
	"io"
	"strings"

	"github.com/onionskin/onionskin/backend/compare"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Seconds float64       `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each shot. A difference is a failure unless it was accepted, and a
// shot that could not be compared is an error, as is each of the run's own problems.
func JUnit(w io.Writer, c *compare.Comparison, problems []string) error {
	suite := junitSuite{Name: cmp.Or(c.HeadBuild.Project, c.HeadBuild.Repo), Errors: len(problems)}
	for _, problem := range problems {
		suite.Cases = append(suite.Cases, junitCase{Name: problem, Class: "onionskin", Error: &junitProblem{Message: problem}})
	}
	for _, pair := range c.Shots {
		shot := cmp.Or(pair.Head, pair.Base)
		test := junitCase{Name: pair.Key, Class: cmp.Or(shot.Group, suite.Name), File: shot.File, Seconds: float64(shot.DurationMs) / 1000}
		problem := &junitProblem{Message: strings.TrimSuffix(string(pair.Status)+": "+Detail(pair), ": "), Text: pair.Error}
		switch {
		case pair.Status == compare.Failed:
			test.Error = problem
			suite.Errors++
		case pair.Status == compare.Skipped || pair.Status == compare.Ignored:
			test.Skipped = problem
			suite.Skipped++
		case pair.Differs():
			test.Failure = problem
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Tests = len(suite.Cases)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
