#!/usr/bin/env bash
# Times the commands that read a whole collection, beside md5sum and beside `validate` on one core.
# Each round runs every command once, so that a busy moment of the machine slows them all alike.
# Needs hyperfine and jq. SGFKIT names another binary than this checkout's.
set -euo pipefail
games=$(realpath "${1:?usage: benches/commands.sh GAMES.sgf [ROUNDS]}")
rounds=${2:-20}
cd "$(dirname "$0")/.."
[ -n "${SGFKIT:-}" ] || cargo build --quiet --release
sgfkit=${SGFKIT:-target/release/sgfkit}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
commands=(-n md5sum "md5sum '$games'")
for line in 'validate -j1' validate {'find "Q16 D4"','find .XO./XXO./.OX.','openings --depth 30',fix,convert}' -j1' \
    {'convert --to json','convert --to moves',dedupe,'edit --set PC=Tokyo','info --format jsonl'}' -j1'; do
    commands+=(-n "$line" "'$sgfkit' $line -q '$games'")
done
for round in $(seq "$rounds"); do
    # Status 1 only says that a game has a fault.
    hyperfine -N -i --runs 1 --style none --export-json "$work/$round.json" "${commands[@]}" 2>/dev/null
done
jq -rs '
    def median: sort | .[length / 2 | floor];
    def rounded: . * 100 | round / 100;
    map(.results) | if any(.[][]; .exit_codes[0] > 1) then error("a command failed") else . end
    | ["seconds", "md5sum", "validate", "command"],
      (range(.[0] | length) as $row | [
          (map(.[$row].mean), map(.[$row].mean / .[0].mean), map(.[$row].mean / .[1].mean) | median | rounded),
          .[0][$row].command])
    | @tsv' "$work"/*.json
