package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/cli/model"
)

// notFinished is the error in the row of a run that is missing.
const notFinished = "not finished"

func (p *Plan) header() []string {
	outcome := slices.Concat([]string{"seed", "steps"}, model.Names(p.Model.Metrics), []string{"error"})
	params := model.Names(p.Params.Fields())
	for i, name := range params {
		if slices.Contains(outcome, name) {
			params[i] = "param_" + name
		}
	}
	return append(params, outcome...)
}

// labels returns the cells of a run's row that come before the seed, unquoted. A default that the run does not follow is
// left empty.
func (p *Plan) labels(index int) ([]string, error) {
	params, _, err := p.run(index)
	for name, text := range p.fromTable {
		if err == nil {
			params, err = params.With(name, text)
		}
	}
	idle := params.Idle(p.unused...)
	labels := make([]string, len(params.Fields()))
	for i, field := range params.Fields() {
		_, isIdle := idle[field.Name]
		if text := params.Text(i); !isIdle || p.adopted || p.varies(field.Name) || text != p.Model.Defaults.Text(i) {
			labels[i] = asText(text)
		}
	}
	return labels, err
}

// failure returns the cells of a run that has no metrics.
func (p *Plan) failure(reason string) []byte {
	// Later lines are a stack, whose addresses would differ between machines.
	reason, _, _ = strings.Cut(reason, "\n")
	return appendQuoted([]byte(strings.Repeat(",", len(p.Model.Metrics)+1)), asText(fmt.Sprintf("%.1000s", cmp.Or(reason, "failed"))))
}

// asText puts an apostrophe before text that a spreadsheet would run as a formula.
func asText(text string) string {
	if _, err := strconv.ParseFloat(text, 64); err != nil && strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}

// appendQuoted appends a cell of CSV.
func appendQuoted(row []byte, text string) []byte {
	if strings.ContainsAny(text, "\",;\t\r\n") {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(row, text...)
}

// appendTexts appends cells of CSV, with a comma after each.
func appendTexts(row []byte, texts []string) []byte {
	for _, text := range texts {
		row = append(appendQuoted(row, text), ',')
	}
	return row
}
