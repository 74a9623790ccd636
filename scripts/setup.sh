# shellcheck shell=sh disable=SC2034
# Sourced by ./run, ./check and .ci/run: installs what is missing, saying so first.

BUILD_PACKAGES="build-essential pkg-config libasound2-dev libudev-dev libx11-6 libxcursor1"
TEST_PACKAGES="gcc-m68k-linux-gnu binutils-m68k-linux-gnu gdb-multiarch xvfb xdotool x11-apps x11-xkb-utils weston
    pulseaudio pulseaudio-utils libasound2-plugins edict scowl procps mame"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Usage: need_packages NAME...
need_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian. If the next step fails, install your system's equivalents of:" "$@" >&2
        return
    fi
    missing=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing missing packages:$missing" >&2
    # One unreachable source need not stop the installation.
    as_root apt-get update -qq >&2 || true
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2 || {
        echo "They could not be installed. As root, run: apt-get install$missing" >&2
        exit 1
    }
}

need_rust() {
    PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
    command -v cargo >/dev/null && return
    echo "Installing Rust with rustup, into ~/.cargo" >&2
    need_packages curl ca-certificates
    curl --proto =https --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
    command -v cargo >/dev/null || {
        echo "Rust could not be installed. x4k needs Rust 1.95 or later: see https://rustup.rs" >&2
        exit 1
    }
}

CROSS_TARGETS="wasm32-unknown-unknown x86_64-pc-windows-msvc aarch64-apple-darwin"

# Puts a Rust that has CROSS_TARGETS first on the PATH. X4K_CROSS_RUST may name the folder of one.
need_cross_rust() {
    toolchain=${X4K_CROSS_RUST:-${XDG_CACHE_HOME:-$HOME/.cache}/x4k/rust}
    if [ ! -x "$toolchain/bin/cargo" ]; then
        if [ -n "${X4K_CROSS_RUST:-}" ]; then
            echo "X4K_CROSS_RUST names $toolchain, which has no bin/cargo" >&2
            exit 1
        fi
        # shellcheck disable=SC2086
        rustup target add $CROSS_TARGETS >&2 && return
        echo "rustup could not add the targets. Installing a Rust that has them with micromamba, into $toolchain" >&2
        libraries=
        for target in $CROSS_TARGETS; do libraries="$libraries rust-std-$target=1.96.0"; done
        # shellcheck disable=SC2086
        micromamba create -y -q -p "$toolchain" -c conda-forge rust=1.96.0 $libraries >&2 || {
            echo "Install rustup or micromamba, or set X4K_CROSS_RUST to a Rust that has: $CROSS_TARGETS" >&2
            exit 1
        }
    fi
    PATH=$toolchain/bin:$PATH
}

# Installs the tools of the web page's and the studio's TypeScript. Run it from the root of the workspace.
need_page_tools() {
    command -v npm >/dev/null || need_packages nodejs npm
    [ "$(node -p 'parseInt(process.versions.node)')" -ge 20 ] || {
        echo "The web page's tools need Node.js 20 or later: see https://nodejs.org" >&2
        exit 1
    }
    installed=machine/hosts/node_modules/.x4k-lock
    cmp -s machine/hosts/package-lock.json $installed && return
    npm --prefix machine/hosts ci --silent --ignore-scripts --prefer-offline >&2 &&
        cp machine/hosts/package-lock.json $installed
}
