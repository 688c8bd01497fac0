# shellcheck shell=bash
# Finds or fetches what the tests and linters need. Source it from the repository's root, and call
# the need_* functions. What is on PATH comes first; the rest goes in the user's cache, and only
# need_packages installs anything on the system.

tools="${XDG_CACHE_HOME:-$HOME/.cache}/dramaturg/tools"
mkdir -p "$tools/bin"
PATH="$tools/bin:$PATH"

say() { printf '\n== %s\n' "$*" >&2; }
die() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

# at_least PROGRAM VERSION: whether the program is there, and is that version or later.
at_least() {
    local found
    hash -r
    found=$("$1" --version 2>/dev/null | grep -Eo '[0-9]+(\.[0-9]+)+' | head -n 1) || return 1
    [ "$(printf '%s\n' "$2" "$found" | sort -V | head -n 1)" = "$2" ]
}

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# need_packages PACKAGE...: installs Debian's packages, after asking anyone but root. Their daemons
# are not started, since the tests start their own.
need_packages() (
    has dpkg || { echo "This needs what Debian calls $*." >&2 && return; }
    local missing=() asks=() package
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) = *" installed" ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing ${missing[*]}"
    if [ ! -e /usr/sbin/policy-rc.d ]; then
        trap 'as_root rm -f /usr/sbin/policy-rc.d' EXIT
        printf '#!/bin/sh\nexit 101\n' | as_root install /dev/stdin /usr/sbin/policy-rc.d
    fi
    [ "$(id -u)" != 0 ] || asks=(-qq)
    as_root apt-get -qq update
    as_root env DEBIAN_FRONTEND=noninteractive apt-get "${asks[@]}" install --no-install-recommends "${missing[@]}"
)

need_german() {
    locale -a | grep -ix 'de_DE.utf-\?8' >/dev/null ||
        as_root localedef --inputfile de_DE --charmap UTF-8 de_DE.UTF-8 ||
        die "the tests need the locale de_DE.UTF-8."
}

need_nats() {
    at_least nats-server 2.10.23 && return
    say "Fetching nats-server"
    if has apt-get; then
        nats_from_debian || true
    fi
    at_least nats-server 2.10.23 || die "the tests need nats-server 2.10.23 or later, and it could \
not be fetched here. Put it on PATH: it is one file, from Homebrew or from the NATS project's releases."
}

# Debian 13 has a server that is new enough, and it runs on Debian 12.
nats_from_debian() (
    enter_debian trixie && "${apt[@]}" download nats-server && dpkg-deb -x nats-server_*.deb . &&
        install usr/sbin/nats-server "$tools/bin/"
)

# enter_debian SUITE, in a subshell: moves to a scratch folder, and sets `apt` to a command that
# reads that suite from the machine's own Debian mirror, through a private source list.
enter_debian() {
    work=$(mktemp -d) && trap 'rm -rf "$work"' EXIT && cd "$work" || return
    chmod go+rx . && mkdir -p lists/partial cache
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        grep -E '/debian/?$|/debian\.list/?$' | head -n 1)
    [ -n "$mirror" ] || return
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >list
    apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache"
        -o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
}

need_promtool() {
    has promtool && return
    say "Fetching promtool"
    if has apt-get; then
        promtool_from_debian || true
    fi
    has promtool || die "the alert rules' tests need promtool on PATH. It comes with Prometheus."
}

promtool_from_debian() (
    enter_debian bookworm && "${apt[@]}" download prometheus && dpkg-deb -x prometheus_*.deb . &&
        install usr/bin/promtool "$tools/bin/"
)

need_godot() {
    at_least godot 4.2 && return
    say "Fetching Godot"
    if has apt-get; then
        godot_from_debian || true
    fi
    at_least godot 4.2 || die "the Godot add-on's tests need Godot 4 on PATH, as godot."
}

# Only Debian's unstable suite has Godot 4. It is unpacked with its libraries, the C library among
# them, less the graphics drivers, which a headless run never loads.
godot_from_debian() (
    root="$tools/godot"
    enter_debian sid || exit
    "${apt[@]}" --no-install-recommends --simulate install godot | awk '/^Inst/ { print $2 }' |
        grep -Ev '^(mesa-|libllvm|libz3)' | xargs "${apt[@]}" download || exit
    rm -rf "$root" && mkdir "$root" || exit
    for package in *.deb; do dpkg-deb -x "$package" "$root" || exit; done
    lib=$(echo "$root"/usr/lib/*-linux-gnu)
    # shellcheck disable=SC2016
    printf '#!/usr/bin/env bash\nexec %q --library-path %q %q "$@"\n' \
        "$lib"/ld-linux*.so.* "$lib:$lib/pulseaudio" "$root/usr/bin/godot" >"$tools/bin/godot"
    chmod +x "$tools/bin/godot"
)

# Puts first on PATH a Python that has scripts/requirements.txt, and with it ruff, mypy and buf.
need_python() {
    local venv
    venv="$tools/python-$(cksum <scripts/requirements.txt | cut -d ' ' -f 1)"
    if [ ! -e "$venv/complete" ]; then
        python3 -c 'import ensurepip' 2>/dev/null || need_packages ca-certificates python3-venv
        at_least python3 3.10 || die "the tests need Python 3.10 or later, as python3 on PATH."
        say "Making a Python environment"
        python3 -m venv --clear "$venv" ||
            die "Python cannot make a virtual environment. On Debian, install python3-venv."
        "$venv/bin/pip" install --quiet --requirement scripts/requirements.txt ||
            die "pip could not install scripts/requirements.txt."
        touch "$venv/complete"
    fi
    PATH="$venv/bin:$PATH"
}

need_node() {
    at_least node 20.10 || from_conda node 'nodejs>=22' ||
        die "the JavaScript client's tests need Node.js 20.10 or later on PATH."
}

need_grpcurl() {
    has grpcurl || from_conda grpcurl grpcurl ||
        die "the tests need grpcurl on PATH, or micromamba or conda to fetch it."
}

need_javascript_linters() {
    need_node
    at_least eslint 9.0 || from_conda eslint eslint=10 || from_npm eslint eslint@10 ||
        die "linting needs eslint 9 or later on PATH, or micromamba, conda or npm to fetch it."
    at_least tsc 5.0 || from_conda tsc typescript=5 || from_npm tsc typescript@5 ||
        die "linting needs tsc 5 or later on PATH, or micromamba, conda or npm to fetch it."
}

# from_conda PROGRAM PACKAGE
from_conda() {
    local conda prefix="$tools/conda-$1"
    conda=$(command -v micromamba mamba conda | head -n 1)
    [ -n "$conda" ] || return
    say "Fetching $1"
    rm -rf "$prefix" "$tools/bin/$1"
    "$conda" create --quiet --yes --prefix "$prefix" --channel conda-forge "$2" >&2 || return
    # Its programs expect their environment to be active.
    # shellcheck disable=SC2016
    printf '#!/usr/bin/env bash\nCONDA_PREFIX=%q PATH=%q:$PATH exec %q "$@"\n' \
        "$prefix" "$prefix/bin" "$prefix/bin/$1" >"$tools/bin/$1"
    chmod +x "$tools/bin/$1"
}

# from_npm PROGRAM PACKAGE
from_npm() {
    has npm || return
    say "Fetching $1"
    npm install --silent --prefix "$tools/npm" "$2" &&
        ln -sf "$tools/npm/node_modules/.bin/$1" "$tools/bin/"
}

# The programs that the lab's stand-in images are made from.
need_lab() {
    need_nats
    has busybox || die "the lab's images need busybox. On Debian, install busybox-static."
    has prometheus || linked_from_conda prometheus ||
        die "the lab's images need prometheus on PATH, or micromamba or conda to fetch it."
    has jaeger-all-in-one || linked_from_conda jaeger-all-in-one ||
        die "the lab's images need jaeger-all-in-one on PATH, or micromamba or conda to fetch it."
}

# An image needs the program itself, and not a script that runs it.
linked_from_conda() {
    from_conda "$1" "$1" && ln -sf "$tools/conda-$1/bin/$1" "$tools/bin/$1"
}
