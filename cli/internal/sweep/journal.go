package sweep

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A journal is a file that one process appends to. Its first line is "CRC program ID", and each of the others is
// "CRC RUN STATE CELLS" for a finished run. It needs no lock, and a crash or a full disk can only tear its last line,
// which then fails its checksum.

// maxLine is the longest line that a journal may hold.
const maxLine = 1 << 20

const programPrefix = "program "

// result is a finished run.
type result struct {
	index  int
	failed bool
	cells  []byte // The part of its row that follows the seed: steps, metrics and error.
}

type journal struct {
	file   *os.File
	synced time.Time
}

func createJournal(dir string) (*journal, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, rand.Text()[:16]+".log"), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	return &journal{file, time.Now()}, err
}

func (f *Folder) newJournal() (*journal, error) {
	j, err := createJournal(filepath.Join(f.dir, journalDir))
	if err != nil {
		return nil, err
	}
	if err := j.add(f.seal([]byte(noSum+programPrefix+f.access.Program), 0)); err != nil {
		return nil, errors.Join(err, j.file.Close())
	}
	return j, nil
}

// noSum keeps the place of a line's checksum.
const noSum = "00000000 "

// seal ends the line that begins at start, and fills in its checksum.
func (f *Folder) seal(lines []byte, start int) []byte {
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], crc32.Update(f.salt, crc32.IEEETable, lines[start+len(noSum):]))
	hex.Encode(lines[start:], sum[:])
	return append(lines, '\n')
}

func (f *Folder) appendLine(lines []byte, r result) []byte {
	start, state := len(lines), " ok "
	if r.failed {
		state = " failed "
	}
	lines = strconv.AppendInt(append(lines, noSum...), int64(r.index), 10)
	return f.seal(append(append(lines, state...), r.cells...), start)
}

// add hands lines to the system at once, so that they outlive the process, and syncs at most once a second.
func (j *journal) add(lines []byte) error {
	if _, err := j.file.Write(lines); err != nil {
		return err
	}
	if time.Since(j.synced) < time.Second {
		return nil
	}
	j.synced = time.Now()
	return j.file.Sync()
}

// close first copies a journal that was deleted while it was open.
func (j *journal) close() error {
	var errCopy error
	if _, err := os.Stat(j.file.Name()); errors.Is(err, fs.ErrNotExist) {
		var again *journal
		if again, errCopy = createJournal(filepath.Dir(j.file.Name())); errCopy == nil {
			_, errCopy = io.Copy(again.file, io.NewSectionReader(j.file, 0, math.MaxInt64))
			errCopy = errors.Join(errCopy, again.file.Sync(), again.file.Close())
		}
	}
	return errors.Join(errCopy, j.file.Sync(), j.file.Close())
}

// scanJournals notes where each run's result is, and returns the programs that made them.
func (f *Folder) scanJournals() (programs []string, err error) {
	files, err := os.ReadDir(filepath.Join(f.dir, journalDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f.journals = f.journals[:0]
	r := bufio.NewReaderSize(nil, maxLine)
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), ".log") {
			continue
		}
		program, err := f.scanJournal(filepath.Join(f.dir, journalDir, file.Name()), r)
		if err != nil {
			return nil, err
		}
		if program != "" && !slices.Contains(programs, program) {
			programs = append(programs, program)
		}
	}
	return programs, nil
}

// scanJournal returns the journal's program, unless it names none or has no result.
func (f *Folder) scanJournal(path string, r *bufio.Reader) (program string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // Only read.
	r.Reset(file)
	f.journals = append(f.journals, path)
	var named string
	for end := int64(0); ; {
		line, err := r.ReadSlice('\n')
		end += int64(len(line))
		switch {
		case errors.Is(err, io.EOF):
			return program, nil
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil:
			return "", err
		}
		body := f.verify(line[:len(line)-1])
		if id, ok := bytes.CutPrefix(body, []byte(programPrefix)); ok {
			named = string(id)
		} else if r, ok := f.parse(body); ok {
			program = named
			f.entries[r.index].update(entry{end - 1 - int64(len(r.cells)), int32(len(f.journals) - 1), int32(len(r.cells)), r.state()})
		}
	}
}

var space = []byte(" ")

// verify returns what follows a line's checksum, or nil if that is wrong.
func (f *Folder) verify(line []byte) []byte {
	sum, body, _ := bytes.Cut(line, space)
	if crc, err := strconv.ParseUint(string(sum), 16, 32); err != nil || uint32(crc) != crc32.Update(f.salt, crc32.IEEETable, body) {
		return nil
	}
	return body
}

func (f *Folder) parse(body []byte) (r result, ok bool) {
	number, body, _ := bytes.Cut(body, space)
	state, cells, _ := bytes.Cut(body, space)
	index, err := strconv.Atoi(string(number))
	return result{index, string(state) != "ok", cells}, err == nil && index >= 0 && index < len(f.entries)
}

// openJournals keeps a bounded number of journals open.
type openJournals struct {
	paths []string
	files map[int32]*os.File
}

func (o *openJournals) appendCells(row []byte, e entry) (_ []byte, err error) {
	file := o.files[e.journal]
	if file == nil {
		o.closeDownTo(500)
		if file, err = os.Open(o.paths[e.journal]); err != nil {
			return nil, err
		}
		o.files[e.journal] = file
	}
	start := len(row)
	row = append(row, make([]byte, e.size)...)
	_, err = file.ReadAt(row[start:], e.offset)
	return row, err
}

func (o *openJournals) closeDownTo(n int) {
	for journal, file := range o.files {
		if len(o.files) <= n {
			return
		}
		_ = file.Close() // Only read.
		delete(o.files, journal)
	}
}
