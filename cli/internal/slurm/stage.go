package slurm

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/shoal/shoal/internal/atomicfile"
)

// script is the batch script of every job. It never changes: values reach it as arguments, which no shell reads.
const script = `#!/bin/sh
# Arguments: the number of shards, or "merge"; then the program and its own arguments.
shards=$1
shift
if [ "$shards" = merge ]; then
	exec "$@" --merge
fi
exec "$@" "--shard=$SLURM_ARRAY_TASK_ID/$shards"
`

const scriptName = "job.sh"

func (j Job) scriptPath() string { return filepath.Join(j.Dir, scriptName) }

// stage writes the script, and copies the program under a name that only its own bytes have.
func (j Job) stage() (program string, err error) {
	binary, err := os.ReadFile(j.Program)
	if err != nil {
		return "", err
	}
	program = filepath.Join(j.Dir, fmt.Sprintf("program-%.6x", sha256.Sum256(binary)))
	for path, content := range map[string][]byte{program: binary, j.scriptPath(): []byte(script)} {
		if _, err := os.Stat(path); err == nil && path == program {
			continue // Earlier tasks may be running it.
		}
		err := atomicfile.Write(path, func(w io.Writer) error {
			_, err := w.Write(content)
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return program, os.Chmod(program, 0o755)
}
