#!/usr/bin/env bash
# Usage: check_layers.sh [ROOT]
# Checks which folder includes which, and that only the system layer includes the operating system's headers.
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

iso_headers=' assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg
 stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath time uchar wchar wctype '

# Prints the folders whose headers a file may include, besides sinew.h.
folders_for() {
    local shared='base geom asset anim io compile/model compile/field'
    case $1 in
    src/base/*) echo base ;;
    src/geom/*) echo base geom ;;
    src/asset/*) echo base asset ;;
    src/anim/*) echo base asset anim ;;
    src/io/*) echo base asset anim io ;;
    src/runtime/*) echo base asset anim io runtime ;;
    src/check/*) echo base asset anim io check ;;
    src/compile/model/*) echo base asset anim compile/model ;;
    src/compile/field/*) echo base compile/model compile/field ;;
    src/compile/anatomy/*) echo base compile/anatomy ;;
    src/compile/read/*) echo "$shared compile/anatomy compile/recipe compile/read" ;;
    src/compile/retarget/*) echo "$shared compile/anatomy compile/retarget" ;;
    src/compile/autorig/*) echo "$shared compile/anatomy compile/autorig" ;;
    src/compile/import/*) echo "$shared compile/anatomy compile/recipe compile/import" ;;
    src/compile/invent/*) echo "$shared compile/recipe compile/invent" ;;
    src/compile/*/*) echo "$shared $(cut -d/ -f2,3 <<<"$1")" ;;
    src/api/*) echo base geom asset anim io runtime check compile api ;;
    apps/common/*) echo base io common ;;
    apps/cli/*) echo base asset anim io common cli ;;
    apps/*/*) echo base io common "$(cut -d/ -f2 <<<"$1")" ;;
    esac
}

allows_own() {
    local file=$1 header=$2 folder
    [[ $header != *..* ]] || return 1
    [[ $header != sinew.h && $header != *.inc ]] || return 0
    for folder in $(folders_for "$file"); do
        [[ $header != "$folder"/* ]] || return 0
    done
    return 1
}

allows_outside() {
    local file=$1 header=$2
    [[ ! -e src/$header && ! -e apps/$header ]] || return 1
    [[ $iso_headers != *" ${header%.h}"[[:space:]]* ]] || return 0
    case $file in src/base/os* | apps/*/system*) return 0 ;; esac
    # Any other header is a library's, which is fine, or the operating system's.
    case $header in
    sys/* | netinet/* | arpa/* | linux/* | unistd.h | fcntl.h | pthread.h | threads.h | dlfcn.h | dirent.h | spawn.h | \
        poll.h | netdb.h | sched.h | semaphore.h | windows.h | io.h) return 1 ;;
    esac
}

# Prints the headers of the project that these files include, directly or through others.
headers_reached() {
    local reached='' found
    local -a next=("$@")
    while ((${#next[@]})); do
        found=$(grep -shoP '^\s*#\s*include\s*"\K[^"]+' "${next[@]}" | sed 's|^|src/|' | grep -vxF "$reached") || true
        [[ $found ]] || break
        reached+=$found$'\n'
        mapfile -t next <<<"$found"
    done
    echo "$reached"
}

status=0
# Rig and motion take any mesh, so they know nothing of metaballs.
for folder in src/compile/{rig,motion}; do
    header=$(headers_reached "$folder"/*.[ch] | grep -E 'model/(plan|shapes)\.h') || continue
    echo "$folder: error: reaches ${header//$'\n'/ and }; rig and motion take only a labelled mesh and a skeleton"
    status=1
done
while IFS=: read -r file line text; do
    [[ $text =~ ([\"\<])([^\"\>]+) ]] || continue
    header=${BASH_REMATCH[2]}
    if [[ ${BASH_REMATCH[1]} == '"' ]]; then
        allows_own "$file" "$header" && continue
        echo "$file:$line: error: may not include \"$header\"; it may include sinew.h and: $(folders_for "$file")"
    else
        allows_outside "$file" "$header" && continue
        echo "$file:$line: error: may not include <$header>; call the system through src/base/os* or apps/*/system*"
    fi
    status=1
done < <(grep -rnE --include='*.[ch]' '^\s*#\s*include' src apps include)
exit $status
