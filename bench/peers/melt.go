package peers

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"text/template"
)

type atom struct {
	ID                  int
	X, Y, Z, VX, VY, VZ float32
}

// meltInput is what the templates of the input files see.
type meltInput struct {
	Atoms             []atom
	Box               float32
	Steps, BothHalves int
}

// writeInputs fills in the named templates, in a new folder.
func writeInputs(job Job, names ...string) (dir string, err error) {
	input := meltInput{Box: job.Box, Steps: job.Steps, BothHalves: 2 * job.Steps}
	p, v := job.Points, job.Velocities
	for i := range p.Len() {
		input.Atoms = append(input.Atoms, atom{i + 1, p[0][i], p[1][i], p[2][i], v[0][i], v[1][i], v[2][i]})
	}
	if dir, err = os.MkdirTemp("", "shoal-melt-"); err != nil {
		return "", err
	}
	for _, name := range names {
		file, err := os.Create(filepath.Join(dir, name))
		if err == nil {
			err = errors.Join(template.Must(template.ParseFS(sources, "src/"+name)).Execute(file, input), file.Close())
		}
		if err != nil {
			return "", errors.Join(err, os.RemoveAll(dir))
		}
	}
	return dir, nil
}

// lastNumber finds the last match of a pattern in a log, and returns the number in its group.
func lastNumber(log, pattern string) (float64, error) {
	matches := regexp.MustCompile(pattern).FindAllStringSubmatch(log, -1)
	if matches == nil {
		return 0, fmt.Errorf("nothing matches %s in:\n%s", pattern, log)
	}
	return strconv.ParseFloat(matches[len(matches)-1][1], 64)
}

// melt runs a molecular dynamics program in dir, and reads the time and the potential energy from its log.
func melt(job Job, dir, logName, timePattern, potentialPattern, program string, args ...string) Runner {
	return &oneShot{dir: dir, run: func() (float64, Answer, error) {
		cmd := exec.Command(program, args...)
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "GMX_MAXBACKUP=-1")
		if _, err := output(cmd); err != nil {
			return 0, Answer{}, err
		}
		log, err := os.ReadFile(filepath.Join(dir, logName))
		seconds, timeErr := lastNumber(string(log), timePattern)
		potential, potentialErr := lastNumber(string(log), potentialPattern)
		return seconds, Answer{float64(job.Points.Len()), potential}, errors.Join(err, timeErr, potentialErr)
	}}
}

// Gromacs is a [Peer] for Melt: one thread, a buffer of 0.3, a new list every 20 steps.
func (k Kit) Gromacs(job Job) (Runner, error) {
	gmx, err := k.conda("gromacs", "gmx")
	if err != nil {
		return nil, err
	}
	dir, err := writeInputs(job, "melt.g96", "melt.top", "melt.mdp")
	if err != nil {
		return nil, err
	}
	prepare := exec.Command(gmx, "grompp", "-f", "melt.mdp", "-c", "melt.g96", "-p", "melt.top", "-maxwarn", "1")
	prepare.Dir = dir
	if _, err := output(prepare); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	const potential = `Step +Time\n.*\n\n.*\n.*Potential.*\n\s+\S+\s+\S+\s+(\S+)`
	// Steps count from 0 to twice Steps, so the clock restarts with Steps of them left.
	return melt(job, dir, "md.log", `Time:\s+\S+\s+(\S+)`, potential,
		gmx, "mdrun", "-nt", "1", "-nb", "cpu", "-noconfout", "-resetstep", strconv.Itoa(job.Steps+1)), nil
}

// Lammps is a [Peer] for Melt, with the styles of its OPT package.
func (Kit) Lammps(job Job) (Runner, error) {
	if err := debian("lammps", "/usr/bin/lmp"); err != nil {
		return nil, err
	}
	dir, err := writeInputs(job, "melt.data", "melt.lammps")
	if err != nil {
		return nil, err
	}
	return melt(job, dir, "log.lammps", `Loop time of (\S+)`, `(?m)^potential (\S+)`, "lmp", "-sf", "opt", "-in", "melt.lammps"), nil
}
