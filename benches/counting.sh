#!/usr/bin/env bash
# Times sgfkit's counts beside those of GNU Go and KataGo, on one core, on the first games of any
# input that were counted. KataGo makes one evaluation of each last position with the net MODEL.
# Needs hyperfine, jq, gnugo and katago.
set -euo pipefail
input=$(realpath "${1:?usage: benches/counting.sh GAMES MODEL [NUMBER]}")
model=$(realpath "${2:?name a KataGo net}")
number=${3:-100}
cd "$(dirname "$0")/.."
export PATH="$PWD/target/release:$PATH:/usr/games"
cargo build --quiet --release

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# Both a closed pipe and a damaged record elsewhere in the input are fine here.
(sgfkit convert -q "$input" --where 'legal and size = 19 and moves >= 200 and margin > -400' \
    --compact || true) | head -"$number" >games.sgf
sgfkit convert -q games.sgf --split games --out-dir each
printf 'loadsgf %s\nfinal_score\n' each/* >count.gtp
sgfkit convert -q games.sgf --to katago |
    jq -c '.analyzeTurns = [.moves | length] | .maxVisits = 1' >queries.jsonl
one_core=numAnalysisThreads=1,numSearchThreads=1,numEigenThreadsPerModel=1,nnMaxBatchSize=1
small_cache=nnCacheSizePowerOfTwo=12,nnMutexPoolSizePowerOfTwo=8

# Each command fails unless it has answered for every game.
all="| wc -l | grep -qx $(wc -l <games.sgf)"
rows="-q -j1 games.sgf --format jsonl"
hyperfine --runs "${RUNS:-3}" \
    -n score "sgfkit score $rows $all" \
    -n 'diff to another komi' "sgfkit diff $rows --rules recorded,recorded+komi=7 $all" \
    -n 'diff to area' "sgfkit diff $rows --rules recorded,chinese+komi=7 $all" \
    -n 'GNU Go' "gnugo --mode gtp <count.gtp | grep -E '^= ([BW]\+|0)' $all" \
    -n KataGo "katago analysis -model '$model' -config /dev/null \
        -override-config $one_core,$small_cache <queries.jsonl | grep scoreLead $all"
