package slurm

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// names reports whether an option is one of those named. sbatch takes any start of a name for the whole, and itself
// refuses a start that two names share.
func names(option string, full ...string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(option, "--"), "=")
	return slices.ContainsFunc(full, func(f string) bool { return strings.HasPrefix(f, name) })
}

// Gives reports whether the options hold the one with that full name, however abbreviated.
func Gives(options []string, name string) bool {
	return slices.ContainsFunc(options, func(o string) bool { return names(o, name) })
}

// CheckOptions refuses what sbatch would take for the script, and options that Submit sets itself.
func CheckOptions(options []string) error {
	for _, option := range options {
		name, _, _ := strings.Cut(option, "=")
		switch {
		case len(name) < 3 || !strings.HasPrefix(name, "--"):
			return fmt.Errorf("sbatch option %q is not of the form --name or --name=value", option)
		case names(option, "array", "wrap", "chdir", "wait", "cpus-per-task"):
			return fmt.Errorf("sbatch option %s is set by the sweep: see --tasks, --max-running, --workers and --wait", name)
		case names(option, "test-only", "help", "usage", "version") && !names(option, "verbose"):
			return fmt.Errorf("with the option %s, sbatch would queue nothing", name)
		}
	}
	return nil
}

// tasksOnly is the options that the merge does not inherit: what a task needs, when it starts, and where it logs. All
// others pass, since a site may demand options of its own from every job.
var tasksOnly = strings.Fields(`
	time time-min deadline signal mem mem-per-cpu mem-per-gpu mem-bind tmp licenses bb bbf
	nodes nodelist nodefile exclusive contiguous spread-job switches segment use-min-nodes distribution hint mincpus
	ntasks ntasks-per-node ntasks-per-core ntasks-per-socket ntasks-per-gpu tasks-per-node
	sockets-per-node cores-per-socket threads-per-core extra-node-info core-spec thread-spec
	gres gres-flags gpus gpus-per-node gpus-per-socket gpus-per-task gpu-bind gpu-freq cpus-per-gpu tres-per-task tres-bind
	dependency begin hold output error`)

// forMerge returns the options of the tasks that suit the merge too.
func forMerge(options []string) []string {
	return slices.DeleteFunc(slices.Clone(options), func(option string) bool {
		return option != "--extra" && !strings.HasPrefix(option, "--extra=") && names(option, tasksOnly...)
	})
}

// mergeEnvironment leaves out the variables through which sbatch takes the same options.
func mergeEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		name, ok := strings.CutPrefix(name, "SBATCH_")
		return ok && (slices.Contains(tasksOnly, strings.ToLower(strings.ReplaceAll(name, "_", "-"))) ||
			slices.Contains([]string{"TIMELIMIT", "MEM_PER_NODE", "ARRAY_INX", "REQ_SWITCH", "BURST_BUFFER"}, name))
	})
}

// asksForMemory reports whether the tasks ask for memory, and so whether the cluster is known to allot it.
func asksForMemory(options []string) bool {
	return Gives(options, "mem-per-cpu") || Gives(options, "mem-per-gpu") ||
		os.Getenv("SBATCH_MEM_PER_NODE")+os.Getenv("SBATCH_MEM_PER_CPU")+os.Getenv("SBATCH_MEM_PER_GPU") != ""
}

// clusterOptions returns what makes squeue look where sbatch submits.
func clusterOptions(options []string) []string {
	clusters := os.Getenv("SBATCH_CLUSTERS")
	for _, option := range options {
		if names(option, "clusters") {
			_, clusters, _ = strings.Cut(option, "=")
		}
	}
	if clusters == "" {
		return nil
	}
	return []string{"--clusters=" + clusters}
}
