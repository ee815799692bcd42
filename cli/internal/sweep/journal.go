package sweep

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A journal is a file of lines "CRC RUN STATE CELLS", one for each finished run, which one process appends to. It needs
// no lock, and a crash or a full disk can only tear its last line, which then fails its checksum.

// maxLine is the longest line that a journal may hold.
const maxLine = 1 << 20

// entry says where a run's cells are. It is zero for a run that is not finished.
type entry struct {
	offset  int64
	journal int32
	size    int32
	failed  bool
}

type journal struct {
	file   *os.File
	salt   uint32
	synced time.Time
}

func (f *Folder) newJournal() (*journal, error) {
	path := filepath.Join(f.dir, journalDir, rand.Text()[:16]+".log")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return &journal{file, f.salt, time.Now()}, err
}

// add hands the line to the system at once, so that it outlives the process, and syncs at most once a second.
func (j *journal) add(r result) error {
	state := "ok"
	if r.failed {
		state = "failed"
	}
	body := fmt.Appendf(nil, "%d %s %s", r.index, state, r.cells)
	if _, err := fmt.Fprintf(j.file, "%08x %s\n", crc32.Update(j.salt, crc32.IEEETable, body), body); err != nil {
		return err
	}
	if time.Since(j.synced) < time.Second {
		return nil
	}
	j.synced = time.Now()
	return j.file.Sync()
}

func (j *journal) close() error { return errors.Join(j.file.Sync(), j.file.Close()) }

// scan reads every journal, and notes where each run's result is. A success goes before a failure.
func (f *Folder) scan() error {
	files, err := os.ReadDir(filepath.Join(f.dir, journalDir))
	if err != nil {
		return err
	}
	clear(f.entries)
	f.journals = f.journals[:0]
	r := bufio.NewReaderSize(nil, maxLine)
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), ".log") {
			continue
		}
		if err := f.scanJournal(filepath.Join(f.dir, journalDir, file.Name()), r); err != nil {
			return err
		}
	}
	return nil
}

func (f *Folder) scanJournal(path string, r *bufio.Reader) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // Only read.
	r.Reset(file)
	f.journals = append(f.journals, path)
	for end := int64(0); ; {
		line, err := r.ReadSlice('\n')
		end += int64(len(line))
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil:
			return err
		}
		if r, ok := f.parse(line[:len(line)-1]); ok && (f.entries[r.index].size == 0 || f.entries[r.index].failed) {
			f.entries[r.index] = entry{end - 1 - int64(len(r.cells)), int32(len(f.journals) - 1), int32(len(r.cells)), r.failed}
		}
	}
}

func (f *Folder) parse(line []byte) (r result, ok bool) {
	space := []byte(" ")
	sum, body, _ := bytes.Cut(line, space)
	if crc, err := strconv.ParseUint(string(sum), 16, 32); err != nil || uint32(crc) != crc32.Update(f.salt, crc32.IEEETable, body) {
		return r, false
	}
	number, body, _ := bytes.Cut(body, space)
	state, cells, _ := bytes.Cut(body, space)
	index, err := strconv.Atoi(string(number))
	return result{index, string(state) != "ok", cells}, err == nil && index >= 0 && index < len(f.entries)
}
