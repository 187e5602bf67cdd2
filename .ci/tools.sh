# shellcheck shell=bash
# Finds the tools that ./dev needs, and installs those that are missing in a cache outside the checkout.

cache=${RAVEL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/ravel}

# The WebAssembly builds use unstable flags, so their toolchain is pinned. The native binary uses the default one.
wasm_rust=1.96.0
wasm_pack=0.14.0
trunk_version=0.21.14
# The command has to match the library exactly.
wasm_bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/.*"\(.*\)"/\1/p;}' Cargo.lock)

say() { printf '\n== %s\n' "$*" >&2; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

# What did not fail, but is to be said again at the very end. A caller may collect those of several commands.
remarks=${RAVEL_REMARKS:-}
remark() {
    say "$*"
    [ -z "$remarks" ] || echo "$*" >>"$remarks"
}

# passed WHAT
passed() {
    say "$1 passed"
    [ ! -s "$remarks" ] || sed 's/^/   But: /' "$remarks" >&2
}

# lacks TOOL [ADVICE]
lacks() { die "$1 is missing.${2:+ $2} docs/install.md says how to get all the tools at once."; }

# from_conda FOLDER PACKAGE...
from_conda() {
    local conda
    conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
    say "Installing ${*:2} from conda-forge"
    "$conda" create --quiet --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}" && return
    rm -rf "$1"
    return 1
}

# from_debian PACKAGE... It never asks for a password.
from_debian() {
    has apt-get && [ "$(id -u)" = 0 ] || return 1
    say "Installing $* with apt-get"
    apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@" >/dev/null
}

# Rust links with the system's C compiler, and one dependency has C in it.
need_compiler() {
    has cc || from_debian gcc libc6-dev || lacks "A C compiler"
}

# rustup's minimal profile has neither.
need_rust_lints() {
    { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1 || rustup component add clippy rustfmt ||
        lacks "Clippy or rustfmt"
}

# from_crates FOLDER CRATE VERSION [FLAG...]. These tools run briefly, so an optimised build would not pay.
from_crates() {
    say "Building $2 $3"
    (
        unset CARGO_TARGET_DIR
        CARGO_PROFILE_DEV_DEBUG=false with_wasm_tools cargo install --quiet --debug --root "$1" "$2" --version "$3" "${@:4}"
    ) || die "cannot build $2 $3. It needs a C compiler and access to the crates registry."
}

wasm_path=
with_wasm_tools() { PATH=$wasm_path:$PATH "$@"; }

need_wasm_tools() {
    [ -z "$wasm_path" ] || return 0
    local conda=$cache/conda-$wasm_rust bindgen=$cache/wasm-bindgen-$wasm_bindgen pack=$cache/wasm-pack-$wasm_pack
    if [ -x "$conda/bin/wasm-pack" ]; then
        wasm_path=$conda/bin
    elif rust_from_rustup; then
        wasm_path=$(dirname "$(rustup which --toolchain "$wasm_rust" cargo)"):$pack/bin
        [ -x "$pack/bin/wasm-pack" ] || from_conda "$pack" wasm-pack="$wasm_pack" ||
            from_crates "$pack" wasm-pack "$wasm_pack"
    elif from_conda "$conda" {rust,rust-src,rust-std-wasm32-unknown-unknown}="$wasm_rust" wasm-pack="$wasm_pack"; then
        wasm_path=$conda/bin
    else
        die "cannot get Rust $wasm_rust for WebAssembly. Install rustup or micromamba, and check the network; or run:
  rustup toolchain install $wasm_rust --component rust-src,clippy --target wasm32-unknown-unknown"
    fi
    wasm_path=$bindgen/bin:$wasm_path
    [ -x "$bindgen/bin/wasm-bindgen" ] ||
        from_crates "$bindgen" wasm-bindgen-cli "$wasm_bindgen" --no-default-features --bin wasm-bindgen
}

# Sets `trunk`.
need_trunk() {
    need_wasm_tools
    local folder=$cache/trunk-$trunk_version
    trunk=$folder/bin/trunk
    [ -x "$trunk" ] || from_conda "$folder" trunk="$trunk_version" || from_crates "$folder" trunk "$trunk_version" --locked
}

rust_from_rustup() {
    has rustup || return 1
    local root
    if root=$(RUSTUP_AUTO_INSTALL=0 rustup run "$wasm_rust" rustc --print sysroot 2>/dev/null); then
        [ -d "$root/lib/rustlib/src" ] && [ -d "$root/lib/rustlib/wasm32-unknown-unknown" ] &&
            [ -x "$root/bin/cargo-clippy" ] && return
    fi
    say "Installing Rust $wasm_rust for WebAssembly with rustup"
    rustup toolchain install "$wasm_rust" --no-self-update --profile minimal \
        --component rust-src,clippy --target wasm32-unknown-unknown
}

# The package runs in any Node 20, but ESLint needs 20.19.
need_node() {
    local node=$cache/node is_old='process.exit(+(process.versions.node.localeCompare("20.19", "en", { numeric: true }) < 0))'
    if ! has npm || ! node -e "$is_old" 2>/dev/null; then
        [ -x "$node/bin/node" ] || from_conda "$node" nodejs=24 || lacks "Node.js 20.19 or later"
        PATH=$node/bin:$PATH
    fi
}

need_node_modules() {
    need_node
    if ! cmp -s package-lock.json node_modules/.installed; then
        say "Installing the JavaScript tools"
        npm ci --ignore-scripts --no-audit --no-fund --loglevel error
        cp package-lock.json node_modules/.installed
    fi
}

need_shellcheck() {
    PATH=$PATH:$cache/shellcheck/bin
    has shellcheck || from_conda "$cache/shellcheck" shellcheck || from_debian shellcheck || lacks ShellCheck
}

# Debian has no package of it, so a machine may well lack it.
want_actionlint() {
    PATH=$PATH:$cache/actionlint/bin
    has actionlint || from_conda "$cache/actionlint" actionlint
}

# `ravel proof bench` confines agents with it. Its tests hold with it and without, and a kernel may refuse it.
want_bubblewrap() {
    [ "$(uname)" = Linux ] || return 1
    PATH=$PATH:$cache/bubblewrap/bin
    has bwrap || from_conda "$cache/bubblewrap" bubblewrap || from_debian bubblewrap || return 1
    bwrap --unshare-all --ro-bind / / --proc /proc true
}

# Proofs are checked with z3. conda-forge's is much newer than Debian's, so it comes first.
need_z3() {
    local folder=$cache/z3
    if [ -x "$folder/bin/z3" ] || from_conda "$folder" z3-solver; then
        # The package brings a Python, which is not to hide the system's.
        mkdir -p "$folder/alone"
        ln -sf ../bin/z3 "$folder/alone/z3"
        PATH=$folder/alone:$PATH
    fi
    has z3 || from_debian z3 || lacks z3
}

# A protocol's local tools are written in Python.
need_python() {
    has python3 || from_debian python3 || lacks "Python 3"
}

# The path of the first of these programs that there is, or nothing.
first_of() {
    local name
    for name in "$@"; do
        command -v "$name" && return
    done
    true
}

# Sets CHROMIUM, unless the caller has.
need_chromium() {
    : "${CHROMIUM:=$(first_of chromium chromium-browser google-chrome google-chrome-stable \
        "/Applications/Chromium.app/Contents/MacOS/Chromium" \
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")}"
    if [ -z "$CHROMIUM" ] && from_debian chromium; then
        CHROMIUM=$(first_of chromium)
    fi
    [ -x "$CHROMIUM" ] || lacks "Chromium or Google Chrome" "Install it, or set CHROMIUM to its path."
    export CHROMIUM
}

# Sets FIREFOX, unless the caller has.
need_firefox() {
    : "${FIREFOX:=$(first_of firefox-esr firefox /Applications/Firefox.app/Contents/MacOS/firefox)}"
    if [ -z "$FIREFOX" ] && from_debian firefox-esr; then
        FIREFOX=$(first_of firefox-esr)
    fi
    [ -x "$FIREFOX" ] || lacks Firefox "Install it, or set FIREFOX to its path."
    export FIREFOX
}
