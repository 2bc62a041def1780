#!/bin/sh
# Unpacks another architecture's Debian packages into a folder, for the cross build. It uses the
# system's own package sources with a private state, and so changes nothing outside that folder.
# Usage: sysroot.sh ARCHITECTURE FOLDER PACKAGE...
set -eu

architecture=$1
folder=$2
shift 2

mkdir -p "$(dirname "$folder")"
work=$(mktemp -d "$(cd "$(dirname "$folder")" && pwd)/partial.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
mkdir -p "$work/lists/partial" "$work/archives/partial" "$work/root/usr/lib" "$work/root/usr/lib64"
: >"$work/status"

# The system's hooks would clean its own package cache, so its settings are taken without them.
cat >"$work/apt.conf" <<END
#clear APT::Update;
#clear APT::Architectures;
APT::Architecture "$architecture";
APT::Architectures { "$architecture"; };
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
Debug::NoLocking "true";
Dir::Cache "$work";
Dir::State "$work";
Dir::State::status "$work/status";
END

echo "Fetching the $architecture libraries into $folder" >&2
# A source that lacks this architecture fails the update, and may not matter.
apt-get -qq -c "$work/apt.conf" update || true
apt-get -qq -c "$work/apt.conf" install --download-only --no-install-recommends "$@"

ln -s usr/lib usr/lib64 "$work/root"
for package in "$work"/archives/*.deb; do
    dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$work/root"
done
# Absolute links would lead out to the host's files.
find "$work/root" -type l -lname '/*' | while IFS= read -r link; do
    ln -sfnr "$work/root$(readlink "$link")" "$link"
done
rm -rf "$folder"
mv "$work/root" "$folder"
