#!/usr/bin/env bash
# Packages the crates, and runs the README's first example from a folder outside the checkout: once with
# the unpacked packages, and once with a git URL. Then it runs the first example for Bevy with the packages of
# all the crates. Needs cargo 1.90, which packages crates together.
set -euo pipefail
cd "$(dirname "$0")/.."

readonly checkout=$PWD crates=(statemachine-macros statemachine statemachine-bevy statemachine-inspector)
version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
export CARGO_TARGET_DIR="$checkout/target"

fail() {
  echo "error: $1" >&2
  exit 1
}

# Cargo's verification would compile Bevy once more. The crates are built from these files below.
unpack_packages() {
  cargo package --quiet --locked --allow-dirty --no-verify "${crates[@]/#/--package=}"
  for crate in "${crates[@]}"; do
    mkdir "$outside/$crate"
    tar -xmzf "target/package/$crate-$version.crate" -C "$outside/$crate" --strip-components 1
    readme=$(sed -n 's/^readme = "\(.*\)"/\1/p' "$outside/$crate/Cargo.toml")
    [[ $readme && -s $outside/$crate/$readme ]] || fail "$crate has no README"
    for licence in LICENSE-APACHE LICENSE-MIT; do
      cmp "$licence" "$outside/$crate/$licence"
    done
  done
  grep -A1 -Fx '[dependencies.statemachine-macros]' "$outside/statemachine/Cargo.toml" |
    grep -qFx "version = \"=$version\"" || fail "the runtime does not pin the macro to $version"
}

# Of the files as they are now, committed or not.
make_repository() {
  local git=(git --git-dir "$outside/repository.git" --work-tree . -c user.name=check -c user.email=)
  git init --quiet --bare --initial-branch main "$outside/repository.git"
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --no-gpg-sign --message 'Check the packages'
}

# Takes the name of a new project and a page, and the manifest's dependencies on standard input.
run_first_example() {
  local project="$outside/$1"
  mkdir -p "$project/src"
  printf '[package]\nname = "%s"\nedition = "2024"\n[profile.dev]\ndebug = "line-tables-only"\n%s\n' \
    "$1" "$(cat)" >"$project/Cargo.toml"
  cp Cargo.lock "$project"
  sed -n '/^```rust/,/^```$/{/^```$/q;/^```/!p}' "$2" >"$project/src/main.rs"
  (cd "$project" && cargo run --quiet)
  echo "ok   $1"
}

unpack_packages
# Without the patch, cargo would take the unrelated `statemachine` from crates.io.
run_first_example by-packages README.md <<EOF
[dependencies]
statemachine = "=$version"
[patch.crates-io]
statemachine = { path = "../statemachine" }
statemachine-macros = { path = "../statemachine-macros" }
EOF

run_first_example bevy-by-packages docs/bevy.md <<EOF
[dependencies]
bevy_app = { version = "0.20", default-features = false }
bevy_ecs = { version = "0.20", default-features = false }
bevy_time = { version = "0.20", default-features = false }
statemachine = "=$version"
statemachine-bevy = { path = "../statemachine-bevy", features = ["reflect"] }
statemachine-inspector = { path = "../statemachine-inspector" }
[patch.crates-io]
statemachine = { path = "../statemachine" }
statemachine-macros = { path = "../statemachine-macros" }
EOF

make_repository
run_first_example by-git README.md <<EOF
[dependencies]
statemachine = { git = "file://$outside/repository.git" }
EOF
