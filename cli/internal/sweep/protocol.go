package sweep

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/cli/internal/worker"
	"github.com/shoal/shoal/cli/model"
	"github.com/shoal/shoal/cli/table"
)

// A parent sends its child an assignment and the table's text, and the child answers with an error's text or with
// nothing. Then come requests, each a kind and the numbers of some runs.
const (
	tryRequest byte = iota // The reply is a trial.
	runRequest             // A reply is an outcome and the cells of the next run, or cutReply.
)

// cutReply, before a number, says that the child will make only so many of the batch.
const cutReply = 0xff

func appendRequest(request []byte, kind byte, runs []int32) []byte {
	request, _ = binary.Append(append(request, kind), binary.LittleEndian, runs) // Integers cannot fail.
	return request
}

func parseRequest(request []byte) (kind byte, runs []int32) {
	runs = make([]int32, len(request)/4)
	_, _ = binary.Decode(request[1:], binary.LittleEndian, runs) // The size fits.
	return request[0], runs
}

// assignment is a plan as it travels.
type assignment struct {
	Model              int // Among those that both processes serve.
	Name               string
	Adopted            bool
	Params, FromTable  map[string]string
	Chosen             []string
	Axes               []Axis
	FirstSeed, Steps   uint64
	Seeds, Workers     int
	HasTable           bool
	TableName, Reading string
}

// encode uses gob because JSON would change text that is not UTF-8.
func encode[T assignment | trial](value T) []byte {
	var message bytes.Buffer
	_ = gob.NewEncoder(&message).Encode(value) // These types cannot fail.
	return message.Bytes()
}

func decode[T assignment | trial](message []byte, value *T) error {
	return gob.NewDecoder(bytes.NewReader(message)).Decode(value)
}

// errEmbedded says that this program has not offered the model to child processes, and so must not be started again.
var errEmbedded = errors.New("the program does not begin with cli.Main")

// startChild starts a process that makes the plan's runs, with that many cores each.
func (p *Plan) startChild(ctx context.Context, workers int) (*worker.Process, error) {
	a := assignment{
		Model: slices.Index(served, p.Model), Name: p.Model.Name, Params: p.Params.Map(), FromTable: p.fromTable, Chosen: p.Chosen, Adopted: p.adopted,
		Axes: p.Axes, FirstSeed: p.FirstSeed, Steps: p.Steps, Seeds: p.Seeds, Workers: workers,
	}
	if a.Model < 0 {
		return nil, errEmbedded
	}
	var text string
	if p.Table != nil {
		a.HasTable, a.TableName, a.Reading, text = true, p.Table.Name(), p.Table.Reading(), p.Table.Text()
	}
	child, err := worker.Start(ctx)
	if err != nil {
		return nil, err
	}
	var refusal []byte
	if err = errors.Join(child.Send(encode(a)), child.Send([]byte(text))); err == nil {
		refusal, err = child.Receive()
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("a copy of the program ended as it took the sweep: %w", child.Wait())
	case len(refusal) > 0:
		defer child.Close()
		return nil, fmt.Errorf("a copy of the program could not take the sweep: %s", refusal)
	}
	return child, nil
}

// plan is the child's side of startChild.
func (a assignment) plan(models []*model.Model, tableText []byte) (p *Plan, err error) {
	if a.Model >= len(models) || models[a.Model].Name != a.Name {
		return nil, fmt.Errorf("it has no model %s", a.Name)
	}
	p = &Plan{Model: models[a.Model], Axes: a.Axes, FirstSeed: a.FirstSeed, Seeds: a.Seeds, Steps: a.Steps, fromTable: a.FromTable, adopted: a.Adopted}
	p.Params = p.Model.Defaults.Chosen(a.Chosen...)
	for _, axis := range a.Axes {
		p.Params = p.Params.Chosen(axis.Name)
	}
	for name, value := range a.Params {
		if p.Params, err = p.Params.With(name, value); err != nil {
			return nil, err
		}
	}
	if a.HasTable {
		if p.Table, err = table.Load(a.TableName, bytes.NewReader(tableText)); err == nil {
			p.Table, err = p.Table.ReadAs(a.Reading)
		}
	}
	return p, err
}
