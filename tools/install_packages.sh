#!/usr/bin/env bash
# Usage: install_packages.sh KIND...
# Installs whatever packages/KIND.txt and packages/KIND-*.txt name and this machine lacks.
set -euo pipefail
shopt -s nullglob
lists=$(dirname "$0")/../packages

is_present() {
    # Node often comes from outside Debian, and Debian's packages would then clash with it.
    case $1 in
    nodejs) command -v node >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    *) [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]] ;;
    esac
}

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so nothing is installed; packages/*.txt name what is needed." >&2
    exit 0
fi

missing=()
for kind in "$@"; do
    for list in "$lists/$kind".tx[t] "$lists/$kind"-*.txt; do
        while read -r package _ || [[ -n $package ]]; do
            if [[ -n $package && $package != '#'* && " ${missing[*]} " != *" $package "* ]] && ! is_present "$package"; then
                missing+=("$package")
            fi
        done <"$list"
    done
done
((${#missing[@]})) || exit 0

as_root=()
if [[ $(id -u) != 0 ]]; then
    if ! command -v sudo >/dev/null; then
        echo "error: packages are missing and there is no sudo; as root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    as_root=(sudo)
fi
echo "Installing Debian packages${as_root[0]:+ through sudo}: ${missing[*]}"
apt_get=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
"${apt_get[@]}" update || echo "warning: apt-get update failed; trying with the package lists already here" >&2
"${apt_get[@]}" install -y --no-install-recommends "${missing[@]}"
