// Package cli gives any model a command line: runs, agent tables, records, pictures, checkpoints and sweeps. A whole
// program is
//
//	func main() { cli.Main(boids.Model) }
//
// To find the call for a task:
//
//   - Describe a model's parameters, constructor and metrics: [model.Define].
//   - Make a program of one model or several: [Main].
//   - Run a command inside another program or a test: [Program.Execute].
//   - Stop such a command, and carry it on later: cancel its context, and repeat it with the same --checkpoint.
//   - Test that a model resumes to the same bits: execute "run --check-resume".
//   - Read and write agent tables from Go: package [github.com/shoal/shoal/cli/table].
//
// The manual's page on the command line, and the program's own help, list the commands and their flags.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/shoal/shoal/cli/internal/spelling"
	"github.com/shoal/shoal/cli/internal/sweep"
	"github.com/shoal/shoal/cli/model"
)

// Program is a command line over some models.
type Program struct {
	Name           string // As messages and help call the program.
	Models         []*model.Model
	Stdout, Stderr io.Writer // Nil discards what would be written.
}

// Main runs the process's command line over the models, and exits. A signal such as SIGINT, SIGTERM or SIGHUP ends the
// command after it has saved its work. A second Ctrl-C ends the process at once.
func Main(models ...*model.Model) {
	sweep.Serve(models)
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	os.Exit(Program{name, models, os.Stdout, os.Stderr}.Execute(catchSignals(), os.Args[1:]))
}

// usageError is a mistake in the command itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// usage marks err, which may be nil, as a mistake in the command.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// Execute runs one command, and returns its exit code: 0 for success, 1 for a failure, 2 for a mistake in the command,
// and 128 plus the number of a signal that ended it. When ctx ends, the command saves its work as it does on a signal,
// and returns 1.
func (p Program) Execute(ctx context.Context, args []string) int {
	p.Stdout, p.Stderr = cmp.Or(p.Stdout, io.Discard), cmp.Or(p.Stderr, io.Discard)
	err := p.dispatch(ctx, args)
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return 0
	}
	fmt.Fprintf(p.Stderr, "%s: %v\n", p.Name, err)
	if _, ok := errors.AsType[usageError](err); ok {
		return 2
	}
	if ended, ok := errors.AsType[signalError](err); ok {
		return ended.exitCode()
	}
	return 1
}

func (p Program) dispatch(ctx context.Context, args []string) error {
	if len(args) == 0 {
		p.printOverview(p.Stderr)
		return usagef("no command given")
	}
	switch command, rest := args[0], args[1:]; command {
	case "run":
		return p.run(ctx, rest)
	case "sweep":
		return p.sweep(ctx, rest)
	case "info", "version", "--version":
		return p.info()
	case "help", "-h", "--help":
		return p.help(ctx, rest)
	default:
		if spelling.Index(command, p.modelNames()) >= 0 {
			return usagef("%q is a model: did you mean \"%s run %[1]s\"?", command, p.Name)
		}
		commands := []string{"run", "sweep", "info", "help"}
		i, err := spelling.Find("command", command, commands)
		if err != nil {
			return usage(err)
		}
		return p.dispatch(ctx, append([]string{commands[i]}, rest...))
	}
}

func (p Program) modelNames() []string {
	names := make([]string, len(p.Models))
	for i, m := range p.Models {
		names[i] = m.Name
	}
	return names
}

// model finds the model that the arguments name. A program with one model needs no name.
func (p Program) model(args []string) (*model.Model, error) {
	switch {
	case len(args) == 0 && len(p.Models) == 1:
		return p.Models[0], nil
	case len(args) == 0:
		return nil, usagef("name a model: %s", strings.Join(p.modelNames(), ", "))
	case len(args) > 1:
		return nil, usagef("unexpected argument %q: parameters are given as --set name=value", args[1])
	}
	i, err := spelling.Find("model", args[0], p.modelNames())
	if err != nil {
		return nil, usage(err)
	}
	return p.Models[i], nil
}

func (p Program) note(text string) { fmt.Fprintf(p.Stderr, "%s: %s\n", p.Name, text) }
