package origin

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"io"
	"path/filepath"
	"strings"

	"github.com/shoal/shoal/gen/internal/source"
)

// Constraint returns the condition under which a build has all of the files, and the names of those that set one.
// The condition is nil if every build has them.
func Constraint(prog *source.Program, files []*ast.File) (all constraint.Expr, names []string) {
	for _, file := range files {
		name := filepath.Base(prog.FileName(file))
		conditions := append(inComments(file), inName(name)...)
		if len(conditions) > 0 {
			names = append(names, name)
		}
		for _, condition := range conditions {
			if all != nil {
				condition = &constraint.AndExpr{X: all, Y: condition}
			}
			all = condition
		}
	}
	return all, names
}

// inComments returns a file's //go:build line, or failing that its older +build lines.
func inComments(file *ast.File) (older []constraint.Expr) {
	for _, group := range file.Comments {
		if group.Pos() > file.Package {
			break
		}
		for _, c := range group.List {
			if condition, err := constraint.Parse(c.Text); err == nil && constraint.IsGoBuild(c.Text) {
				return []constraint.Expr{condition}
			} else if err == nil && group != file.Doc {
				older = append(older, condition)
			}
		}
	}
	return older
}

// inName returns the operating system and architecture that a file's name asks for. Package go/build keeps its list of
// those to itself, so it is asked which of the name's last words a build would need.
func inName(name string) (conditions []constraint.Expr) {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(stem, "_")[1:]
	for n := 0; n <= min(2, len(words)); n++ {
		ctx := build.Context{
			BuildTags: words[len(words)-n:],
			OpenFile:  func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil },
		}
		if match, _ := ctx.MatchFile("", name); match {
			for _, tag := range ctx.BuildTags {
				conditions = append(conditions, &constraint.TagExpr{Tag: tag})
			}
			break
		}
	}
	return conditions
}
