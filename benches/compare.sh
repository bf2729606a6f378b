#!/usr/bin/env bash
# Times sgfkit beside sgfmill, the sgf-parse crate and GNU Go on the first 2,000 legal games of any
# input, after checking that each of them reads all those games.
# Needs hyperfine, gnugo and Python's sgfmill.
set -euo pipefail
input=$(realpath "${1:?usage: benches/compare.sh GAMES}")
cd "$(dirname "$0")/.."
export PATH="$PWD/target/release:$PWD/target/peers/release/examples:$PATH:/usr/games"
cargo build --quiet --release
cargo build --quiet --release --examples --manifest-path benches/peers/Cargo.toml --target-dir target/peers

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp benches/peers/sgfmill_replay.py "$work"
cd "$work"
# Both a closed pipe and a damaged record elsewhere in the input are fine here.
(sgfkit convert -q "$input" --where 'legal and size = 19' --compact || true) | head -2000 >games.sgf
sgfkit convert -q games.sgf --split games --out-dir each
printf 'loadsgf %s\n' each/* >load.gtp

peers=(
    'sgfkit info -q -j1 games.sgf --where legal --fields game --format jsonl | wc -l'
    'sgf-parse-peer games.sgf'
    'python3 sgfmill_replay.py games.sgf'
    'gnugo --mode gtp <load.gtp | grep -c ^='
)
for peer in "${peers[@]}"; do
    if [ "$(sh -c "$peer")" -ne "$(wc -l <games.sgf)" ]; then
        echo "wrong number of games from: $peer" >&2
        exit 1
    fi
done
hyperfine --runs 3 'sgfkit validate -q -j1 games.sgf' "${peers[@]:1}"
