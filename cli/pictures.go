package cli

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"

	"github.com/shoal/shoal/cli/internal/picture"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/internal/atomicfile"
)

// These bound the memory that a GIF's frames take until the run ends.
const (
	maxFrames    = 500
	maxGIFPixels = 1 << 30
)

// pictures draws a run for --gif and --png.
type pictures struct {
	run       *model.Run
	gif, png  string
	scene     *picture.Scene
	animation *picture.Animation
	first     uint64 // The tick of the first frame.
	stride    uint64 // Ticks between frames.
	last      *image.RGBA
	drawn     uint64 // The tick that last shows, plus 1.
}

func (c *runCommand) newPictures(run *model.Run, from start) (_ *pictures, err error) {
	p := &pictures{run: run, gif: c.gif, png: c.png, first: run.Tick()}
	if p.gif == "" && p.png == "" {
		return p, nil
	}
	style := run.Picture
	if c.colour != "" {
		style = style.ColouredBy(c.colour)
	}
	if p.scene, err = picture.NewScene(c.model.Name, style, run.Tables(), int(c.size)); err != nil {
		return nil, usage(err)
	}
	if p.gif == "" {
		return p, nil
	}
	p.animation = picture.NewAnimation(p.scene)
	restored := from.saved != nil && p.animation.Restore([]byte(from.saved.Notes[noteFrames]), maxFrames)
	if restored {
		p.first = p.animation.First()
	}
	p.stride = max((c.steps-p.first+c.frames-2)/(c.frames-1), 1)
	switch {
	case restored:
		p.animation.Thin(p.stride) // This command may stop later, or want fewer frames.
	case from.repeated && p.first > 0:
		return nil, from.cannotRepeat(p.gif, fmt.Errorf("the ticks before %d were not drawn with this --size and --colour", p.first))
	case c.wouldBlank(run, p.gif):
		p.animation = nil
	}
	return p, nil
}

func (p *pictures) observe() error {
	if p.animation == nil || (p.run.Tick()-p.first)%p.stride != 0 {
		return nil
	}
	return p.draw()
}

func (p *pictures) draw() (err error) {
	p.drawn = p.run.Tick() + 1
	if p.last, err = p.scene.Draw(p.run.Tables(), p.run.Tick()); err == nil && p.animation != nil {
		p.animation.Add(p.run.Tick(), p.last)
	}
	return err
}

// mark puts the frames so far in the notes of a checkpoint.
func (p *pictures) mark(notes map[string]string) {
	if p.animation != nil {
		notes[noteFrames] = string(p.animation.State())
	}
}

// write draws the final state, unless it was the last frame, and writes the files.
func (p *pictures) write() (err error) {
	if p.scene != nil && p.drawn != p.run.Tick()+1 {
		if err := p.draw(); err != nil {
			return err
		}
	}
	if p.animation != nil {
		err = atomicfile.Write(p.gif, p.animation.Encode)
	}
	if p.png != "" {
		err = errors.Join(err, writePNG(p.png, p.last))
	}
	return err
}

func writePNG(path string, m image.Image) error {
	return atomicfile.Write(path, func(w io.Writer) error { return png.Encode(w, m) })
}
