package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar on a terminal, and nothing anywhere else.
type progress struct {
	bar   *progressbar.ProgressBar
	done  int
	shown time.Time
}

func newProgress(w io.Writer, total int, unit string) *progress {
	if f, ok := w.(*os.File); !ok || !term.IsTerminal(int(f.Fd())) || total == 0 {
		return &progress{}
	}
	return &progress{shown: time.Now(), bar: progressbar.NewOptions(total,
		progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(24), progressbar.OptionShowCount(),
		progressbar.OptionShowIts(), progressbar.OptionSetItsString(unit), progressbar.OptionClearOnFinish())}
}

// advance counts one more. It draws ten times a second at most, so that short ticks do not pay for it.
func (p *progress) advance() {
	if p.done++; p.bar != nil && time.Since(p.shown) > 100*time.Millisecond {
		p.shown = time.Now()
		_ = p.bar.Set(p.done) // A broken terminal is no reason to stop a run.
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
