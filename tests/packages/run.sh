#!/bin/bash
# Installs klynge in each way in a scratch folder, and clusters there. Arguments pick among them.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'tail -n 40 "$work/log"; echo "failed: $BASH_COMMAND, by way of the lines ${BASH_LINENO[*]}"' ERR
set -E
cd "$work"
cp "$root/examples/mercury.json" .
export PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

quietly() { "$@" >log 2>&1; }
prints() { quietly "${@:2}" && grep -qi -- "$1" log; }
make_klynge() { quietly make --no-print-directory -C "$root" PACKAGES= "$@"; }

# The work tree as it is, committed or not, behind a git URL.
publish() {
    [ ! -d source ] || return 0
    git init --quiet --initial-branch=main source
    git -C source --work-tree="$root" add --all
    git -C source -c user.name=test -c user.email=test@example.org commit --quiet --message=Test
}

use_with_cmake() {
    local folder=$1
    quietly cmake -S "$root/tests/packages" -B "$folder" -DCMAKE_BUILD_TYPE=Debug "${@:2}"
    quietly cmake --build "$folder" --parallel "$(nproc)"
    prints "solar panel" "$folder/topics"
    "$folder/alone"
}

use_with_python() {
    [ -d venv ] || /usr/bin/python3 -m venv venv
    quietly venv/bin/pip install --force-reinstall "$1"
    prints "planet" venv/bin/python -c '
import json, klynge
request = json.load(open("mercury.json"))
print(klynge.cluster(request["documents"], query=request["query"]))'
}

complete_in_bash() {
    # shellcheck disable=SC2016
    bash -c '. "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
             _klynge klynge "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"' "$@"
}

check_manual() {
    local share=$1
    prints '--save-model FILE' man --local-file "$share/man/man1/klynge.1"
    prints '^ *mpiexec ' man --manpath="$share/man" klynge-mpi
    prints '^search serve$' complete_in_bash "$share/bash-completion/completions/klynge" klynge se
    prints '^stc shoc$' complete_in_bash "$share/bash-completion/completions/klynge" \
        klynge cluster --algorithm s
    prints '^--top' fish --no-config -c "source $share/fish/vendor_completions.d/klynge.fish
                                         complete --do-complete 'klynge search --to'"
    zsh -n "$share/zsh/site-functions/_klynge"
}

check_programs() {
    local bin=$1
    prints planet "$bin/klynge" cluster mercury.json
    mpiexec -n 2 "$bin/klynge-mpi" cluster mercury.json >ranks
    "$bin/klynge" cluster mercury.json | diff - ranks
}

check_install() {
    local prefix=$work/prefix flags
    make_klynge install PREFIX="$prefix"
    check_programs "$prefix/bin"
    check_manual "$prefix/share"
    diff <(nm -D --defined-only "$prefix/lib/libklynge.so.0" | grep -oP ' [^A] \K\w+' | sort) \
        <(cc -E "$prefix/include/klynge.h" | grep -oP 'klynge_\w+(?=\()' | sort)
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs klynge)
    cc "$root/examples/topics.c" "${flags[@]}" -o topics
    prints "solar panel" env LD_LIBRARY_PATH="$prefix/lib" ./topics
    use_with_cmake installed -DCMAKE_PREFIX_PATH="$prefix"
    make_klynge uninstall PREFIX="$prefix"
    find "$prefix" ! -type d | diff /dev/null -
}

# dpkg-shlibdeps cannot see the libraries that are loaded at run time.
check_loaded_libraries() {
    local package
    quietly dpkg-deb --field "$root"/build/klynge_*.deb Depends
    for package in $(strings "$1" | grep -xP 'lib[\w-]+\.so\.\d+' | grep -vxFf <(
        objdump -p "$1" | grep -oP 'NEEDED +\K.*') | sed 's/\.so\.//'); do
        grep -qw "$package" log
    done
}

# dpkg installs into a root of its own, and apt says whether the real one has what is needed.
check_deb() {
    make_klynge deb
    quietly lintian --fail-on error,warning "$root"/build/*.deb
    quietly apt-get install --simulate "$root"/build/*.deb
    mkdir -p system/var/lib/dpkg
    quietly env PATH="$PATH:/sbin" dpkg --root=system --log=dpkg.log --force-depends,not-root \
        --install "$root"/build/*.deb
    check_programs system/usr/bin
    check_loaded_libraries system/usr/bin/klynge
    use_with_cmake packaged -DCMAKE_PREFIX_PATH="$work/system/usr"
}

check_fetch() {
    publish
    use_with_cmake fetched -DFROM="file://$work/source"
}

check_wheel() {
    make_klynge wheel
    use_with_python "$(tail -n 1 log | sed "s|^|$root/|")"
}

# Unoptimised, it compiles in a third of the time.
check_pip() {
    publish
    CMAKE_BUILD_TYPE=Debug use_with_python "git+file://$work/source"
}

[ $# -gt 0 ] || set -- install deb fetch wheel pip
for way in "$@"; do
    SECONDS=0
    "check_$way"
    echo "$way: passed in $SECONDS s"
done
