# shellcheck shell=bash disable=SC2034,SC2153 # the sourced files share their variables
# The hosts that run jobs. Host 0 is this machine; the others are reached by GNU Parallel alone, so
# a login means here what it means to Parallel.

HOST_LOGIN=(:)
HOST_CAP=(0)       # the N of N/login, or 0
HOST_SHARED=(true) # does it take jobs that may run anywhere?
HOST_CORES=()      # 0 once it is lost
HOST_BUDGET=()     # MiB for all of its jobs together
HOST_LIMIT=()      # MiB for a job that needs more, and so runs alone

# More than this buys the paper's trainings little, and leaves two cores within 6 GiB.
MIB_PER_CORE=3072

# Prints a line for each login of a file in the format of Parallel's --sshloginfile.
list_logins() {
    tr '\r' '\n' <"$1" | LC_ALL=C awk '
        NR == 1 { sub(/^\357\273\277/, "") }
        /^[ \t]*#/ { next }
        {
            gsub(/,,|\\,/, "\001")
            count = split($0, logins, ",")
            for (i = 1; i <= count; i++) {
                login = logins[i]
                gsub(/^[ \t]+|[ \t]+$/, "", login)
                sub(/^@[^\/]*\//, "", login)
                gsub(/\001/, ",,", login)
                if (login != "" && !seen[login]++) print login
            }
        }'
}

read_hosts() {
    local login cap host
    [ -f "$1" ] || fail "--sshloginfile: there is no file $1"
    list_logins "$1" >"$SCRATCH/logins"
    [ -s "$SCRATCH/logins" ] || fail "$1 names no host"
    HOST_SHARED[0]=false
    while IFS= read -r login; do
        cap=0
        if [[ $login =~ ^([0-9]{1,6})/(.+)$ ]]; then
            cap=$((10#${BASH_REMATCH[1]})) login=${BASH_REMATCH[2]}
        fi
        host=${#HOST_LOGIN[@]}
        [ "$login" != : ] || host=0
        HOST_LOGIN[host]=$login HOST_CAP[host]=$cap HOST_SHARED[host]=true
    done <"$SCRATCH/logins"
}

# Prints a command that runs the shell text $1 with $area set to the host's work area. Parallel
# passes no variable to another host, so only this machine has HDLAB_AREA. Hosts may share a home.
in_area() {
    # shellcheck disable=SC2016 # for the host's shell
    local cache='${XDG_CACHE_HOME:-$HOME/.cache}/hdlab/jobs' node='$(uname -n)'
    printf "sh -c 'area=\${HDLAB_AREA:-%s}; %s' sh" "$cache/$RUN_ID-$node" "$1"
}

# on_host HOST PARALLEL_ARGUMENT...
on_host() {
    printf '1/%s\n' "${HOST_LOGIN[$1]}" >"$SCRATCH/login"
    shift
    parallel --plain --sshloginfile "$SCRATCH/login" --jobs 1 "$@" </dev/null
}

# send HOST FOLDER COMMAND: copies the files named on standard input from FOLDER to the host's work
# area, and then runs COMMAND there.
send() {
    local size
    COPYFILE_DISABLE=1 tar -chf "$SCRATCH/parcel" -C "$2" -T - || return
    size=$(wc -c <"$SCRATCH/parcel")
    # shellcheck disable=SC2016
    on_host "$1" --pipepart --arg-file "$SCRATCH/parcel" --recend '' --block $((size + 1)) \
        "$(in_area 'umask 077 && mkdir -p "$area" && cd "$area" && tar -xmof - && '"$3")"
}

# write_share HOST FOLDER [SETTING...]: the file that worker.sh reads.
write_share() {
    local file=$2/share sent=true
    [ "$1" -ne 0 ] || sent=''
    shift 2
    printf '%s\n' "isa=$ISA" "placement=$PLACEMENT" "code=$CODE" "sent=$sent" "$@" >"$file"
}

# Prints the host's answer to `hdlab job host`, having sent it the programs.
ask_host() {
    if [ "$1" -eq 0 ]; then
        write_share 0 "$AREA"
        sh "$AREA/worker.sh" host
        return
    fi
    mkdir -p "$SCRATCH/kit/bin"
    ln -sf "$HDLAB" "$SCRATCH/kit/bin/hdlab"
    [ -z "$HDLAB_BENCH" ] || ln -sf "$HDLAB_BENCH" "$SCRATCH/kit/bin/hdlab-bench"
    cp "$AREA/worker.sh" "$SCRATCH/kit"
    write_share "$1" "$SCRATCH/kit"
    printf '%s\n' bin worker.sh share | send "$1" "$SCRATCH/kit" 'sh worker.sh host'
}

least() {
    local number smallest=$1
    for number; do
        [ "$number" -eq 0 ] || [ "$number" -ge "$smallest" ] || smallest=$number
    done
    echo "$smallest"
}

drop_host() {
    warn "cannot use ${HOST_LOGIN[$1]}; going on without it"
    HOST_CORES[$1]=0
}

probe_host() {
    local host=$1 answer cores memory
    if ! answer=$(ask_host "$host" | grep '^hdlab-host '); then
        [ "$host" -ne 0 ] || exit 2
        drop_host "$host"
        return
    fi
    read -r _ CODE cores memory _ <<<"$answer"
    [[ "$cores $memory" =~ ^[0-9]+\ [0-9]+$ ]] || fail "${HOST_LOGIN[host]} answered: $answer"
    HOST_CORES[host]=$(least "$cores" "${HOST_CAP[host]}" "${THREADS:-0}")
    memory=$((memory * 3 / 4))
    HOST_BUDGET[host]=$(least "$memory" "${MEMORY:-$((HOST_CORES[host] * MIB_PER_CORE))}")
    HOST_LIMIT[host]=$(least "$memory" "${MEMORY:-0}")
    : >"$SCRATCH/sent-$host"
}

live_hosts() {
    local host
    for host in "${!HOST_LOGIN[@]}"; do
        [ "${HOST_CORES[host]:-1}" -eq 0 ] || echo "$host"
    done
}

probe_hosts() {
    local host
    for host in $(live_hosts); do
        probe_host "$host"
    done
}

# Leaves no copy of the data on other hosts.
clear_hosts() {
    local host
    for host in $(live_hosts); do
        # shellcheck disable=SC2016
        [ "$host" -eq 0 ] || on_host "$host" "$(in_area 'rm -rf "$area"')" ::: once ||
            warn "could not remove the work area on ${HOST_LOGIN[host]}"
    done
}
