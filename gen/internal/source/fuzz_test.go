package source_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/shoal/shoal/gen/internal/emit"
	"github.com/shoal/shoal/gen/internal/source"
)

// FuzzFrontEnd gives the compiler any text. It must refuse it with a position, or write Go that compiles.
// Changed bytes seldom leave a program, so the fuzzer also gets to change words and lines.
func FuzzFrontEnd(f *testing.F) {
	prog, err := source.Load("testdata/imports")
	require.NoError(f, err)
	archive, err := txtar.ParseFile("../../testdata/refusals.txtar")
	require.NoError(f, err)
	shared := "package imports\n\n" + string(archive.Files[0].Data)
	for _, file := range archive.Files[1:] {
		_, code, _ := strings.Cut(strings.Replace(string(file.Data), "‸", "", 1), "\n")
		f.Add(code, []byte(nil))
	}
	archive, err = txtar.ParseFile("testdata/seeds.txtar")
	require.NoError(f, err)
	for _, file := range archive.Files {
		f.Add(string(file.Data), []byte(nil))
	}
	f.Fuzz(func(t *testing.T, code string, edits []byte) {
		if code = edit(code, edits); !strings.Contains(code, "//shoal:kernel") {
			code = "type Rule Fields\n\n//shoal:kernel\nfunc (r *Rule) Step(a *Agent, c *step.Ctx) {\n" + code + "\n}\n"
		}
		prog.With(shared+code, func() {
			files, err := emit.Compile(prog, emit.Options{NoSource: true})
			if err != nil {
				require.ErrorAs(t, err, new(*source.Refusal), code)
				require.Regexp(t, `^\S+:\d+`, err.Error(), code)
			} else if len(prog.Root.TypeErrors) == 0 {
				require.NoError(t, typeCheck(prog, files), code)
			}
		})
	})
}

func typeCheck(prog *source.Program, files map[string][]byte) error {
	syntax := slices.Clone(prog.Root.Syntax)
	for _, name := range []string{"shoal_gen.go", "shoal_gen_other.go", "shoal_gen_check.go"} {
		if files[name] == nil {
			continue
		}
		file, err := parser.ParseFile(prog.Fset, name, files[name], parser.SkipObjectResolution)
		defer prog.Fset.RemoveFile(prog.Fset.File(file.FileStart))
		if err != nil {
			return err
		}
		file.Name = ast.NewIdent(syntax[0].Name.Name)
		syntax = append(syntax, file)
	}
	_, err := (&types.Config{Importer: prog}).Check(prog.Root.PkgPath, prog.Fset, syntax, nil)
	return err
}

var (
	wordPattern = regexp.MustCompile(`\w+|[-+*/%&|^<>=!:]+|(?s:.)`)
	// kin are words that can often stand for each other.
	kin = [][]string{
		strings.Fields("int8 int32 int64 int uint8 uint32 uint64 uintptr float32 float64 bool complex64 string any Agent"),
		strings.Fields("+ - * / % & | ^ << >> &^ == != < <= && ||"),
		strings.Fields("= := += -= *= /= %= <<= &^="),
		strings.Fields("0 1 2 3 31 32 33 64 255 1025 5000 (-1) 0.5 1e38 (1<<31) (1<<40) nil true"),
		strings.Fields("break continue return fallthrough"),
		strings.Fields("X Y N Past K Table Rows Big Name Shape Curve Z Near List"),
		strings.Fields("min max len cap new panic"),
	}
)

// edit takes each three bytes as a change to a word or a line.
func edit(code string, edits []byte) string {
	for e := range slices.Chunk(edits[:min(len(edits)/3, 8)*3], 3) {
		how, i, j := int(e[0]), int(e[1]), int(e[2])
		if how%4 == 0 {
			lines := strings.Split(code, "\n")
			if line := lines[i%len(lines)]; how%8 == 0 {
				lines = slices.Insert(lines, j%len(lines), line)
			} else {
				lines[i%len(lines)] = ""
			}
			code = strings.Join(lines, "\n")
			continue
		}
		words := wordPattern.FindAllString(code+" ", -1)
		var movable []int
		for k, word := range words {
			if token.IsIdentifier(word) || slices.ContainsFunc(kin, func(g []string) bool { return slices.Contains(g, word) }) {
				movable = append(movable, k)
			}
		}
		if len(movable) == 0 {
			break
		}
		at := movable[(how/4*256+i)%len(movable)]
		other := words[movable[j%len(movable)]]
		for _, group := range kin {
			if slices.Contains(group, words[at]) {
				other = group[j%len(group)]
			}
		}
		words[at] = other
		code = strings.Join(words, "")
	}
	return code
}
