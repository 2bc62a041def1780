#!/bin/sh
# Starts an sshd on loopback that admits one new key, with its files in ./sshd. Prints a login for
# it. Sessions get a cache folder of their own, and HOST_MARK. The server's id is in sshd/pid.
set -eu
folder=$PWD/sshd
mkdir -p "$folder"
rm -f "$folder/pid"
[ "$(id -u)" -ne 0 ] || mkdir -p /run/sshd 2>/dev/null || true
for key in host user; do
    [ -f "$folder/$key" ] || ssh-keygen -q -t ed25519 -N '' -f "$folder/$key"
done

cat >"$folder/server" <<END
ListenAddress 127.0.0.1
HostKey "$folder/host"
AuthorizedKeysFile "$folder/user.pub"
PidFile "$folder/pid"
PasswordAuthentication no
StrictModes no
KexAlgorithms curve25519-sha256
SetEnv "XDG_CACHE_HOME=$folder/its cache" HOST_MARK=remote
END

# sshd gives up if the port is taken.
for try in 1 2 3 4 5; do
    port=$((20000 + ($$ * 7 + try * 1009) % 10000))
    /usr/sbin/sshd -f "$folder/server" -p $port -E "$folder/log"
    for _ in $(seq 100); do
        if [ -s "$folder/pid" ] || grep -q "Bind to port $port" "$folder/log"; then break; fi
        sleep 0.05
    done
    [ ! -s "$folder/pid" ] || break
done
[ -s "$folder/pid" ]

echo "[127.0.0.1]:$port $(cat "$folder/host.pub")" >"$folder/known"
cat >"$folder/client" <<END
Port $port
IdentityFile "$folder/user"
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile "$folder/known"
BatchMode yes
END
echo "ssh -F sshd/client 127.0.0.1"
