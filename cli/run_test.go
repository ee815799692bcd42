package cli_test

import (
	"encoding/json"
	"image/gif"
	"image/png"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestJSONIsOneObjectWithTheFixedKeys(t *testing.T) {
	o := execute(t, "run walk --agents 1e2 --steps 3 --workers 7 --json --timing")
	var object map[string]json.RawMessage
	require.NoError(t, json.Unmarshal([]byte(o.stdout), &object))
	assert.ElementsMatch(t, strings.Fields("model isa workers agents steps seconds state_sha256 metrics"), slices.Collect(maps.Keys(object)))
	for key, want := range map[string]string{"model": `"walk"`, "workers": "7", "agents": "100", "steps": "3"} {
		assert.Equal(t, want, string(object[key]))
	}
	assert.Regexp(t, `walkers\.rule +go `, o.stderr)
}

func TestStateFollowsSeedAndParametersAlone(t *testing.T) {
	base := summarize(t, "run walk --agents 5000 --seed 1 --workers 1")
	assert.Equal(t, base, summarize(t, "run WALK --set Agents=5000 --seed 1 --workers 7"))
	assert.NotEqual(t, base.State, summarize(t, "run walk --agents 5000 --seed 2").State)
	assert.NotEqual(t, base.State, summarize(t, "run walk --agents 5000 --seed 1 --set stride=2").State)
}

func TestHelpListsModelsAndDefaults(t *testing.T) {
	assert.Regexp(t, `(?s)walk +Random walkers.*stride=1.*chase`, succeed(t, "--help"))
	assert.Regexp(t, `(?s)stride=1 +the longest step \(above 0\).*mean_x +mean of x`, succeed(t, "help walk"))
	assert.Regexp(t, `(?s)--resume FILE.*stride=1`, succeed(t, "run walk -h"))
	assert.Contains(t, succeed(t, "help sweep"), "--shard i/n")
	assert.Regexp(t, `(?s)version.*program +executable [0-9a-f]{32}\n.*cpu.*isa +(portable|avx2|avx512)`, succeed(t, "info"))
}

func TestMistakesAreNamedAndTouchNoOutput(t *testing.T) {
	scratch(t)
	put(t, "nan.csv", "x,y\n1,2\n3,nan\n")
	put(t, "short.csv", "x,y\n1\n")
	put(t, "good.csv", "x,y\n1,2\n")
	for _, c := range []struct {
		code          int
		args, message string
	}{
		{2, "wlak", `unknown model "wlak": did you mean "walk"?`},
		{2, "", "name a model: walk, chase"},
		{2, "walk stride=2", "--set name=value"},
		{2, "walk --set strid=2", `unknown parameter "strid": did you mean "stride"?`},
		{2, "walk --set stride", "not name=value"},
		{2, "walk --set stride=-1", "parameter stride is -1, and must be above 0"},
		{2, "walk --set stride=NaN", "parameter stride is NaN, and must be finite"},
		{2, "walk --set stride=far", `parameter stride: "far" is not a number`},
		{2, "walk --agents 1.5", "not a whole number"},
		{2, "walk --steps -1", "--steps"},
		{2, "walk --workers 1e9", "--workers"},
		{2, "walk --step 3", "did you mean --steps?"},
		{2, "walk -steps 3", "did you mean --steps?"},
		{2, "walk --stride 3", "did you mean --set stride=VALUE?"},
		{2, "walk --metrics alve", `did you mean "alive"?`},
		{2, "walk --png a.png --colour aeg", `unknown field "aeg"`},
		{2, "walk --frames 9", "--frames does nothing without --gif"},
		{2, "walk --gif a.gif --frames 500 --size 4096", "the limit"},
		{2, "walk --in good.csv --agents 3", "--in gives the agents"},
		{2, "walk --in rec.csv", "--in and --record are both rec.csv"},
		{2, "walk --checkpoint ./out.csv", "--out and --checkpoint are both"},
		{2, "walk --checkpoint c --checkpoint-every soon", "neither a number of ticks nor a time"},
		{2, "walk --in=", "--in is empty"},
		{2, "walk --metrics=", "--metrics is empty"},
		{2, "walk --checkpoint --json", "the file's name is missing"},
		{2, "walk --png -", "write /dev/stdout"},
		{2, "walk --out out.xyz", "it takes one file, and has out.csv already"},
		{1, "walk --resume absent", "--checkpoint without --resume starts a run"},
		{1, "walk --agents 2e9", "the limit is"},
		{1, "walk --in nan.csv", "nan.csv: line 3, column 2 (y): the position is NaN"},
		{1, "walk --in short.csv", "short.csv: line 2, column 2 (y): the value is missing"},
		{1, "walk --in absent.csv", "absent.csv"},
		{1, "walk --resume good.csv", "some other kind of file"},
		{1, "chase --in good.csv", `needs a column "population"`},
		// These would run for a day if the mistake were found only at the end.
		{1, "walk --set pause_ms=1e7 --gif no/such/a.gif", "cannot write no/such/a.gif"},
		{1, "walk --set pause_ms=1e7 --checkpoint .", "cannot write ."},
	} {
		put(t, "out.csv", "precious")
		put(t, "rec.csv", "precious")
		fail(t, c.code, "run --out out.csv --record rec.csv "+c.args, c.message)
		assert.Equal(t, "precious", content(t, "out.csv"), c.args)
		assert.Equal(t, "precious", content(t, "rec.csv"), c.args)
	}
	fail(t, 1, "run walk --set fail_seed=0 --out out.csv", `layer "mischief", step "model", tick 2: unlucky`)
	assert.Equal(t, "precious", content(t, "out.csv"))
	fail(t, 2, "runn walk", `did you mean "run"?`)
	fail(t, 2, "walk", `did you mean "toy run walk"?`)
	files, err := os.ReadDir(".")
	require.NoError(t, err)
	assert.Len(t, files, 5, "nothing is left behind")
}

func TestRowsComeBackInTheirOrder(t *testing.T) {
	scratch(t)
	put(t, "a.csv", "Y,X,Age\n90,0,100\n0,0,200\n50,0,300\n")
	succeed(t, "run walk --in a.csv --out a.csv --steps 5")
	assert.Equal(t, []string{"105", "205", "305"}, column(t, "a.csv", "age"))
	assert.Equal(t, []string{"true", "true", "true"}, column(t, "a.csv", "tame"), "an absent field is at its default")
}

func TestSeveralPopulationsShareATable(t *testing.T) {
	scratch(t)
	for _, file := range []string{"a.csv", "a.xyz"} {
		want := summarize(t, "run chase --set mortality=0.05 --out "+file)
		o := execute(t, "run chase --steps 0 --in "+file)
		assert.Contains(t, o.stdout, want.State)
		assert.Empty(t, o.stderr)
	}
	put(t, "a.csv", "population,x,y,energy\nHunters,1,2,9\nwalkers,3,4,\n")
	succeed(t, "run chase --steps 0 --in a.csv --out b.csv")
	assert.Equal(t, "population,x,y,age,tame,pos.x,pos.y,energy,id\nwalkers,3,4,0,true,,,,1\nhunters,,,,,1,2,9,1\n", content(t, "b.csv"))
}

func TestRecordsRunFromTickZeroToTheLast(t *testing.T) {
	scratch(t)
	last := summarize(t, "run walk --steps 3 --record r.csv --set mortality=0.2")
	assert.Equal(t, []string{"0", "1", "2", "3"}, column(t, "r.csv", "tick"))
	alive := column(t, "r.csv", "alive")
	assert.Equal(t, "20", alive[0])
	assert.Equal(t, string(must(json.Marshal(last.Metrics["alive"]))), alive[3])

	succeed(t, "run walk --steps 10 --every 4 --metrics ALIVE --record r.csv")
	assert.Equal(t, "tick,alive\n0,20\n4,20\n8,20\n10,20\n", content(t, "r.csv"))
	succeed(t, "run walk --set stop_at=3 --every 2 --metrics alive --record r.csv")
	assert.Equal(t, "tick,alive\n0,20\n2,20\n3,20\n", content(t, "r.csv"))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestMeanOverNoAgentsIsValidCSVAndJSON(t *testing.T) {
	scratch(t)
	s := summarize(t, "run walk --agents 0 --steps 1 --record r.csv --chart c.png --gif a.gif --out a.csv --trajectory t.xyz")
	assert.Equal(t, map[string]*float64{"alive": new(0.0), "mean_x": nil}, s.Metrics)
	assert.Equal(t, "tick,alive,mean_x\n0,0,\n1,0,\n", content(t, "r.csv"))
}

func TestPicturesAndProfile(t *testing.T) {
	scratch(t)
	plain := summarize(t, "run chase --steps 25")
	drawn := summarize(t, "run chase --steps 25 --gif a.gif --frames 6 --png a.png --size 200 --color age --chart c.png --cpuprofile cpu.prof")
	assert.Equal(t, plain, drawn, "watching changes nothing")
	animation := must(gif.DecodeAll(strings.NewReader(content(t, "a.gif"))))
	require.Len(t, animation.Image, 6)
	assert.NotEqual(t, animation.Image[0].Pix, animation.Image[5].Pix)
	assert.Equal(t, 200, must(png.Decode(strings.NewReader(content(t, "a.png")))).Bounds().Dx())
	assert.Equal(t, 960, must(png.Decode(strings.NewReader(content(t, "c.png")))).Bounds().Dx())
	assert.True(t, strings.HasPrefix(content(t, "cpu.prof"), "\x1f\x8b"))
}
