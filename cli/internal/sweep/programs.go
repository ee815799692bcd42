package sweep

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/atomicfile"
)

// admit holds this program, and those that wrote the journals, against programs.txt. That file lists the program that
// began the sweep, and then each that the user has accepted. A folder without it goes to the first program that comes.
func (f *Folder) admit(inJournals []string) error {
	programs := inJournals
	if ours := f.access.Program; ours != "" && !slices.Contains(programs, ours) {
		programs = append(programs, ours)
	}
	if len(programs) == 0 {
		return nil
	}
	path := filepath.Join(f.dir, programsFile)
	listed, err := readLines(path)
	if errors.Is(err, fs.ErrNotExist) {
		listed = programs[:1]
		err = claim(path, []byte(listed[0]+"\n"))
		if errors.Is(err, fs.ErrExist) {
			listed, err = readLines(path)
		} else if err == nil && len(inJournals) == 0 && f.Status(Whole).Missing < len(f.entries) {
			f.access.Note(f.dir + " does not say which program made its finished runs, and is taken to belong to this one")
		}
	}
	if err != nil {
		return err
	}
	others := slices.DeleteFunc(slices.Clone(programs), func(p string) bool { return slices.Contains(listed, p) })
	const wayOut = "give --accept-changed-code if the change leaves every result as it was"
	switch known := strings.Join(listed, " and "); {
	case len(others) == 0:
		return nil
	case f.access.AcceptCode:
		f.access.Note(fmt.Sprintf("%s was begun by other code (%s), and goes on with rows of %s too", f.dir, known, strings.Join(others, " and ")))
		return atomicfile.Write(path, func(w io.Writer) error {
			_, err := fmt.Fprintln(w, strings.Join(slices.Concat(listed, others), "\n"))
			return err
		})
	case slices.Contains(inJournals, others[0]):
		return fmt.Errorf("the code has changed: %s was begun by the program %s, and has journals of %s; remove those, or %s", f.dir, known, others[0], wayOut)
	default:
		return fmt.Errorf("the code has changed: %s was begun by the program %s, and this is %s; choose another folder, or %s", f.dir, known, others[0], wayOut)
	}
}

func readLines(path string) ([]string, error) {
	text, err := readClaimed(path)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }), err
}
