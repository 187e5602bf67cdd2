# shellcheck shell=bash
# Installs the binary as users do, and makes the files of a release. ./dev reads this after tools.sh.

version=$(sed -n '/^version = /{s/.*"\(.*\)"/\1/p;q;}' Cargo.toml)

sha256() { if has sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi; }

# expect STATUS TEXT COMMAND...
expect() {
    local said status=0
    said=$("${@:3}" 2>&1) || status=$?
    [[ $status = "$1" && $said = *"$2"* ]] || die "\`${*:3}\` should exit with $1 and say \"$2\". It gave $status and:
$said"
}

# try_binary PATH all|checkers. It works in a folder that has only its inputs.
try_binary() (
    say "Trying $1"
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cp examples/{DieHard,TicketLock}.{tla,cfg} examples/hardware/ring.aag examples/nets/cell/Cell.pnml "$scratch"
    cd "$scratch" || exit
    expect 0 "ravel $version" "$1" --version
    expect 1 NotSolved "$1" check DieHard.tla
    expect 0 holds "$1" certify TicketLock.tla --out lock.cert
    expect 0 accepted "$1" cert-check lock.cert
    expect 0 holds "$1" check ring.aag
    expect 0 "STATE_SPACE STATES" "$1" mcc Cell.pnml --examination StateSpace
    [ "$2" = all ] || return 0
    expect 0 "needs \`==\`" "$1" explain single-equals
    expect 0 Fresh.tla "$1" init Fresh
    expect 0 holds "$1" check Fresh.tla
)

# make_registry FOLDER. It gets the dependencies' sources, and a home for a Cargo that knows only those.
make_registry() {
    say "Gathering the dependencies in $1"
    mkdir -p "$1/home"
    cargo vendor --quiet --locked --versioned-dirs "$1/crates" >/dev/null
    printf '%s\n' 'source.crates-io.replace-with = "local"' 'source.local.directory = "crates"' >"$1/home/config.toml"
}

# add_packages FOLDER. Adds what `cargo package` makes of the workspace to that registry.
add_packages() {
    say "Packaging the crates"
    rm -rf "$1/package" "$1"/crates/ravel-*
    cargo package --quiet --locked --offline --workspace --no-verify --allow-dirty --target-dir "$1"
    local crate sum folder
    for crate in "$1"/package/*.crate; do
        sum=$(sha256 "$crate" | cut -c 1-64)
        # Cargo takes a registry's crate for unchanged unless it has moved.
        folder=$1/crates/$(basename "$crate" .crate)-${sum:0:12}
        mkdir -p "$folder"
        tar -xzf "$crate" -C "$folder" --strip-components 1
        echo "{ \"files\": {}, \"package\": \"$sum\" }" >"$folder/.cargo-checksum.json"
    done
}

# from_registry FOLDER COMMAND... What the command installs goes to FOLDER/home/bin.
from_registry() (
    cd "$1" || exit
    rm -f home/bin/ravel
    unset CARGO_INSTALL_ROOT
    CARGO_HOME=$1/home CARGO_TARGET_DIR=$1/target PATH=$PATH:$1/home/bin "${@:2}"
)

# The command of docs/install.md that ends in these words.
sample() { grep -m 1 -- "^RUSTFLAGS=.* cargo install .*$1\$" docs/install.md || die "docs/install.md has no \`cargo install ... $1\`"; }

install_tests() (
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    # What is tested is that nothing is missing, which an unoptimised build shows much sooner.
    export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 REPOSITORY=file://$PWD
    make_registry "$folder"
    say "Installing the last commit from $REPOSITORY"
    # shellcheck disable=SC2016
    command=$(sample '--git "$REPOSITORY" ravel-check')
    from_registry "$folder" bash -c "$command"
    rm -rf "$folder/home/git"
    try_binary "$folder/home/bin/ravel" all
    add_packages "$folder"
    say "Installing from the packages"
    command=$(sample '--locked ravel-check')
    from_registry "$folder" bash -c "$command"
    try_binary "$folder/home/bin/ravel" all
)

# The corpus needs only the checkers, and this also shows that the binary builds without the rest.
install_checkers() {
    local folder=$CARGO_TARGET_DIR/packaged
    make_registry "$folder"
    add_packages "$folder"
    # A package has neither the workspace's flags nor its profiles.
    local flags=(--config "$PWD/.cargo/config.toml" --config "$PWD/Cargo.toml") name
    # Cranelift is a quarter of this build, and runs for milliseconds.
    for name in cranelift-{assembler-x64,codegen,frontend} regalloc2; do
        flags+=(--config "profile.release.package.$name.opt-level = 1")
    done
    from_registry "$folder" nice -n 19 \
        cargo install --quiet --locked ravel-check --no-default-features --features codegen "${flags[@]}"
    try_binary "$folder/home/bin/ravel" checkers
}

# The binary for this machine, with what has to travel with it.
archive() {
    need_node
    local host folder=$CARGO_TARGET_DIR/archives
    host=$(rustc -vV | sed -n 's/^host: //p')
    local name=ravel-$version-$host program=ravel
    [[ $host != *windows* ]] || program=ravel.exe
    cargo build --locked --release
    rm -rf "${folder:?}/$name"
    mkdir -p "$folder/$name"
    cp "$CARGO_TARGET_DIR/release/$program" "$folder/$name"
    git archive HEAD LICENSE README.md docs examples skills | tar -x -C "$folder/$name"
    node .ci/notices.js "$host" >"$folder/$name/NOTICES.txt"
    try_binary "$folder/$name/$program" all
    (cd "$folder" && tar -czf "$name.tar.gz" "$name" && rm -rf "$name")
    say "Made $folder/$name.tar.gz"
}

# Sets RAVEL_TARBALL.
tarball() {
    npm_package
    local folder=$CARGO_TARGET_DIR/archives
    mkdir -p "$folder"
    RAVEL_TARBALL=$folder/$(npm pack ./wasm/npm --silent --pack-destination "$folder")
    export RAVEL_TARBALL
    say "Made $RAVEL_TARBALL"
}
