#!/bin/bash
# A one-node Slurm for the tests, from Debian's slurm-wlm. Run it as root.
#
#   cluster.sh install     installs the packages, without starting their services
#   cluster.sh start DIR   starts the daemons, with all their files in DIR
#   cluster.sh exec DIR COMMAND...   runs a command that can reach them
#   cluster.sh stop DIR    cancels the jobs and stops the daemons
#   cluster.sh with COMMAND...       all four, in a temporary folder
#
# The daemons and their clients get a network namespace of their own, which has nothing but loopback.
set -euo pipefail

install() {
	if command -v slurmctld slurmd sbatch munged ip | wc -l | grep -qx 5; then return; fi
	local policy=/usr/sbin/policy-rc.d
	(
		if [ ! -e $policy ]; then
			trap 'rm -f $policy' EXIT
			printf '#!/bin/sh\nexit 101\n' >$policy
			chmod +x $policy
		fi
		apt-get update -qq
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends slurm-wlm munge iproute2
	)
}

configure() {
	mkdir -p "$dir/state" "$dir/spool"
	(umask 077 && head -c 128 /dev/urandom >"$dir/munge.key")
	cat >"$dir/slurm.conf" <<-CONF
		ClusterName=shoal
		SlurmctldHost=$(hostname -s)(127.0.0.1)
		SlurmUser=root
		AuthInfo=socket=$dir/munge.socket
		CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
		StateSaveLocation=$dir/state
		SlurmdSpoolDir=$dir/spool
		SlurmctldPidFile=$dir/slurmctld.pid
		SlurmdPidFile=$dir/slurmd.pid
		ProctrackType=proctrack/pgid
		TaskPlugin=task/none
		MpiDefault=none
		MailProg=/bin/true
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SchedulerParameters=batch_sched_delay=0,sched_interval=1
		SlurmdParameters=config_overrides
		# Small, so that a small sweep reaches it.
		MaxArraySize=5
		NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4 RealMemory=1000
		PartitionName=main Nodes=node Default=YES State=UP
		PartitionName=other Nodes=node State=UP
	CONF
}

inside() { SHOAL_TEST_SLURM=1 SLURM_CONF=$dir/slurm.conf nsenter --net="/proc/$(cat "$dir/munged.process")/ns/net" "$@"; }

# await COMMAND...: tries for a minute.
await() {
	local deadline=$((SECONDS + 60))
	while [ $SECONDS -lt $deadline ]; do
		if "$@" 2>/dev/null; then return 0; fi # In a trap, a bare return gives the failed command's status.
		sleep 0.2
	done
	echo "cluster.sh: timed out on: $*" >&2
	tail "$dir"/*.log >&2
	return 1
}

idle() { [ "$(inside sinfo --noheader --partition=main --format=%t)" = idle ]; }
drained() { [ -z "$(inside squeue --noheader)" ]; }
ours() { grep -qsF "$dir" "/proc/$1/cmdline"; }
gone() { ! ours "$1"; }

# daemon NAME ARGUMENT...: starts a daemon in the namespace, and notes its process.
daemon() {
	inside sh -c 'echo $$ >"$0" && exec "$@"' "$dir/$1.process" "$@" >"$dir/$1.log" 2>&1 </dev/null &
}

start() {
	configure
	unshare --net sh -c 'ip link set lo up && exec "$@"' sh munged --foreground --force --socket="$dir/munge.socket" \
		--key-file="$dir/munge.key" --pid-file="$dir/munged.pid" --seed-file="$dir/munge.seed" >"$dir/munged.log" 2>&1 </dev/null &
	echo $! >"$dir/munged.process"
	await test -S "$dir/munge.socket"
	# Slurm looks addresses up with AI_ADDRCONFIG, which finds none while 127.0.0.1 is the only one.
	inside ip address add 127.0.0.2/8 dev lo
	daemon slurmctld -D -c -f "$dir/slurm.conf"
	daemon slurmd -D -N node -f "$dir/slurm.conf"
	await idle
}

stop() {
	if [ -e "$dir/slurmd.process" ] && inside scancel --user=root; then await drained || true; fi
	for name in slurmd slurmctld munged; do
		if [ -e "$dir/$name.process" ] && pid=$(cat "$dir/$name.process") && ours "$pid"; then
			kill "$pid"
			await gone "$pid"
		fi
		rm -f "$dir/$name.process"
	done
}

case "${1:-}" in
install) install ;;
start | stop)
	dir=$(realpath -m "${2:?name a folder}")
	"$1"
	;;
exec)
	dir=$(realpath "${2:?name a folder}")
	inside "${@:3}"
	;;
with)
	install
	dir=$(mktemp -d)
	trap 'stop; rm -rf "$dir"' EXIT
	start
	inside "${@:2}"
	;;
*)
	sed -n '2,8s/^# \?//p' "$0" >&2
	exit 2
	;;
esac
