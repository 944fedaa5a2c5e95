// Onionskin screenshots a Storybook or a website into a store, and compares any two builds.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/onionskin/onionskin/backend/report"
	"github.com/onionskin/onionskin/backend/version"
)

// exitCode ends a command that has already said what it found.
type exitCode int

const (
	errDifferences exitCode = 1
	errIncomplete  exitCode = 2
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// commands is filled by each command's file.
var commands []func(*app) *cobra.Command

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A second Ctrl-C ends the process at once. The first can come twice: from the terminal, and
	// passed on by a launcher such as npx.
	context.AfterFunc(ctx, func() { time.AfterFunc(250*time.Millisecond, stop) })

	root := newRoot()
	err := root.ExecuteContext(ctx)
	if err == nil {
		return
	}
	code, said := errors.AsType[exitCode](err)
	if !said {
		if code = errIncomplete; ctx.Err() != nil {
			err = errors.New("interrupted")
		}
		fmt.Fprintln(os.Stderr, "onionskin:", printable(err.Error()))
		if asJSON, _ := root.PersistentFlags().GetBool("json"); asJSON && !printedJSON {
			_ = printJSON(map[string]string{"error": err.Error()})
		}
	}
	os.Exit(int(code))
}

// printable keeps a message's lines, and lets nothing that it quotes drive the terminal.
func printable(message string) string {
	lines := strings.Split(message, "\n")
	for i, line := range lines {
		lines[i] = report.Text(line)
	}
	return strings.Join(lines, "\n")
}

func newRoot() *cobra.Command {
	a := newApp()
	root := &cobra.Command{
		Use:   "onionskin",
		Short: "See what a change did to your UI",
		Example: `  onionskin capture storybook-static --label before
  onionskin capture storybook-static --label after
  onionskin view before after`,
		Version:           version.String(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return a.configure(cmd) },
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		problem, _, isNumber := strings.Cut(err.Error(), ": strconv.")
		if isNumber {
			err = errors.New(problem)
		}
		return fmt.Errorf("%w: see %s --help", err, cmd.CommandPath())
	})
	a.addCommonFlags(root.PersistentFlags())
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = "  source <(onionskin completion bash)"
	for _, shell := range completion.Commands() {
		shell.Example = "  onionskin completion " + shell.Name()
	}
	return root
}

// takes checks the number of a command's arguments, and shows its usage when that is wrong.
func takes(counts ...int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		for _, count := range counts {
			if len(args) == count {
				return nil
			}
		}
		return fmt.Errorf("wrong number of arguments\n\nUsage:\n  %s\n\nExamples:\n%s", cmd.UseLine(), cmd.Example)
	}
}
