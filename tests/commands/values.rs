//! Commands keep the winner, the margin and the names that they were not asked to change, and the
//! spelling of whatever they do not understand.

use serde_json::{Value, json};

use crate::support::{Scratch, codes, moves, pick, pipe, row};

/// Black down column E and White down F: Black leads by 9, by area and by territory.
fn walls() -> String {
    ('a'..='i').map(|y| format!(";B[e{y}];W[f{y}]")).collect()
}

struct Dice(u64);

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % sides
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.roll(choices.len())]
    }
}

/// A result in some spelling, with the winner and the margin that it was made from.
fn result(dice: &mut Dice) -> (String, Value) {
    const COLORS: [[&str; 5]; 2] =
        [["B", "Black", "黑", "黒", "흑"], ["W", "White", "白", "白", "백"]];
    let (side, n) = (dice.roll(2), 1 + dice.roll(9));
    let ([letter, english, chinese, japanese, korean], loser) = (COLORS[side], COLORS[1 - side]);
    let numeral = "一二三四五六七八九".chars().nth(n - 1).unwrap();
    let and_a_half = Some(n as f64 + 0.5);
    let (text, margin) = match dice.roll(15) {
        0 => (format!("{letter}+{n}.50"), and_a_half),
        1 => (format!("{letter}+Resign (move {n}0)"), None),
        2 => (format!("{} resigned, {english} wins", loser[1]), None),
        3 => (format!("{} lost by {n}½ points", loser[1]), and_a_half),
        4 => (format!("{}方超时，{chinese}胜", loser[2]), None),
        5 => (format!("{chinese}胜{n}¾子"), Some(n as f64 * 2.0 + 1.5)),
        6 => (format!("{chinese}18{n}子胜"), None),
        7 => (format!("{japanese}{numeral}目半勝ち"), and_a_half),
        8 => (format!("{n}00수 {korean} {n}집반승"), and_a_half),
        9 => (format!("{} 불계패", loser[4]), None),
        10 => (format!("Jigo ({letter} wins)"), Some(0.0)),
        11 => (format!("{letter}+0.02"), None),
        12 => (format!("{letter}+{n}.25"), Some(n as f64 * 2.0 + 0.5)),
        13 => return (format!("{english} says {n}, {} wins", loser[1]), json!([null, null])),
        _ => return (format!("{letter}+{n} or so"), json!([null, null])),
    };
    (text, json!([letter, margin.map(|margin| if side == 0 { margin } else { -margin })]))
}

/// Records in several dialects, each with its true winner, margin and names.
fn collection(seed: u64) -> (String, Vec<Value>) {
    const NAMES: [&str; 8] =
        ["Ann", "李昌鎬", "Łukasz Żuk", "Bo [3k]", "a\\b", "Ｃｙ ①", "Di & Ed", "B+R: (x);"];
    let mut dice = Dice(seed);
    let game = |number| {
        let ((result, truth), names) = (result(&mut dice), [dice.pick(&NAMES), dice.pick(&NAMES)]);
        let [black, white] = names.map(|name| name.replace('\\', "\\\\").replace(']', "\\]"));
        let root = dice.pick(&["", "FF[4]CA[UTF-8]", "AP[foxwq]", "TE[Cup]RD[2009/3/25]"]);
        let node = dice.pick(&["", "", ";"]);
        let komi = dice.pick(&["", "KM[6.5]", "KM[6,5]", "KM[650]", "KM[0]"]);
        let rules = dice.pick(&["", "RU[JP]", "RU[Chinese, Pair go]", "RU[Uchikomi]", "RU[BGA]"]);
        let date = dice.pick(&["", "DT[平成27年5月14日]", "DT[ca. 1700]", "DT[game 1234]"]);
        let (header, line) = (format!("{komi}{rules}{date}"), moves(12, seed * 1000 + number));
        let text =
            format!("(;GM[1]{root}{node}PB[{black}]PW[{white}]{header}RE[{result}]{line})\n");
        (text, json!([truth[0], truth[1], names[0], names[1]]))
    };
    (0..150).map(game).unzip()
}

fn facts(scratch: &Scratch, file: &str) -> Vec<Value> {
    let fields = "winner,margin,black,white,result,raw_result,year,raw_date,rules_basis,raw_rules";
    scratch.run(&["info", file, "--fields", fields, "--format", "jsonl"]).rows()
}

/// Runs a command on seeded collections. `wanted` makes the truth before it into the truth after.
fn holds(command: &str, wanted: impl Fn(&Value) -> Value) {
    for seed in 1..=2 {
        let (scratch, (text, truths)) = (Scratch::new(), collection(seed));
        let run = scratch.write("a.sgf", &text).words(&command.replacen("FILE", "a.sgf", 1));
        scratch.write("b", &run.out);
        let (before, after) = (facts(&scratch, "a.sgf"), facts(&scratch, "b"));
        assert_eq!(after.len(), truths.len(), "{command}: {}", run.err);
        for (((before, after), truth), game) in
            before.iter().zip(&after).zip(&truths).zip(text.lines())
        {
            let found =
                json!([after["winner"], after["margin"].as_f64(), after["black"], after["white"]]);
            assert_eq!(found, wanted(truth), "{command} on {game}");
            for (reading, raw) in [("result", "raw_result"), ("year", "raw_date")] {
                if before[reading].is_null() {
                    assert_eq!(after[raw], before[raw], "{command} on {game}");
                }
            }
            if before["raw_rules"].as_str().is_some_and(|name| name != "JP") {
                assert_eq!(after["raw_rules"], before["raw_rules"], "{command} on {game}");
            }
        }
    }
}

#[test]
fn fix_changes_no_winner_margin_or_name() {
    holds("fix FILE", Value::clone);
}

#[test]
fn edit_changes_only_what_it_is_asked_to() {
    for change in ["--set EV=Open", "--set komi=7.5", "--set komi=0", "--remove AP", "--remove KM"]
    {
        holds(&format!("edit FILE {change}"), Value::clone);
    }
    holds("edit FILE --set black=Zed", |truth| json!([truth[0], truth[1], "Zed", truth[3]]));
}

#[test]
fn convert_changes_only_what_it_is_asked_to() {
    for change in ["--to sgf", "--to json", "--rotate 90", "--strip AP", "--set KM=5.5"] {
        holds(&format!("convert FILE {change}"), Value::clone);
    }
    holds("convert FILE --swap-colors", |truth| {
        let winner = truth[0].as_str().map(|winner| if winner == "B" { "W" } else { "B" });
        json!([winner, truth[1].as_f64().map(|margin| -margin), truth[3], truth[2]])
    });
}

#[test]
fn merge_fills_no_gap_with_what_it_does_not_understand() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", format!("(;PB[Ann]{})", moves(60, 1)));
    scratch.write("b.sgf", format!("(;PB[Ann]RE[Black says 3]DT[game 1234]{})", moves(60, 1)));
    scratch.words("merge a.sgf b.sgf -o c.sgf");
    assert_eq!(scratch.facts("c.sgf", "result year"), json!([[null, null]]));
}

#[test]
fn a_written_count_is_read_back() {
    for (terms, flags, wanted) in [
        ("RU[GOE]KM[9]", &[][..], json!(["B", 0, 9])),
        ("RU[Chinese]KM[9]", &[], json!(["draw", 0, 9])),
        ("RU[Chinese]", &["--komi", "6.25"], json!(["B", 2.75, 6.25])),
    ] {
        let game = format!("(;SZ[9]{terms}{};B[];W[])", walls());
        let updated = pipe(game, &[&["score", "--to", "sgf", "--update"], flags].concat()).out;
        assert_eq!(pick(&row(&updated, &["info"]), "winner margin komi"), wanted, "{updated}");
    }
}

#[test]
fn a_pair_passes_a_filter_by_either_player() {
    let game = "(;BR[3P&9P]WR[5k & Kisei];B[pd])";
    assert_eq!(
        pick(&row(game, &["info"]), "black_rank white_rank"),
        json!(["3p & 9p", "5k & Kisei"])
    );
    for (condition, games) in
        [("black_rank = 9p", 1), ("white_rank < 1d", 1), ("rank in 4p..8p", 0)]
    {
        let found = pipe(game, &["info", "--format", "jsonl", "--where", condition]).rows();
        assert_eq!(found.len(), games, "{condition}");
    }
}

#[test]
fn british_and_french_rules_let_a_position_left_by_a_pass_come_again() {
    let stones =
        "AB[ba][ab][bc][bd][ae][ce][bf][bg][ah][bi]AW[ca][bb][db][cc][cd][de][cf][cg][bh][dh][ci]";
    let line = ";W[gg];B[gc];W[];B[cb];W[be];B[ch];W[bb];B[ce];W[bh]";
    for (name, is_legal) in [("AGA", false), ("BGA", true), ("British", true), ("French", true)] {
        let game = format!("(;SZ[9]RU[{name}]{stones}{line})");
        assert_eq!(row(&game, &["validate"])["legal"], is_legal, "{name}");
        assert_eq!(pipe(&game, &["fix"]).out, game);
    }
}

#[test]
fn katago_takes_dead_stones_out_of_pass_alive_territory() {
    // The white stone on A5 lies in one of Black's two small eyes.
    let stones = "AB[ba:be][ac]AW[aa][ca:ce][dc][ec]";
    let game = |name| format!("(;SZ[5]KM[0]RU[{name}]{stones};B[];W[])");
    let margin = |game: &str| row(game, &["score"])["margin"].clone();
    assert_eq!([margin(&game("TrompTaylor")), margin(&game("Tromp-Taylor"))], [-5, -8]);
    for command in [&["fix"][..], &["score", "--to", "sgf", "--update"]] {
        assert_eq!(margin(&pipe(game("TrompTaylor"), command).out), -5, "{command:?}");
    }
}

#[test]
fn a_repair_leaves_a_valid_record() {
    for (game, wanted) in [
        ("(;TE[Cup]RD[2009-03-25];PB[a];B[pd])", "(;;EV[Cup]DT[2009-03-25]PB[a];B[pd])"),
        ("(;SZ[9]HA[2]W[ee];B[aa]SQ[])", "(;SZ[9]HA[2]W[ee];B[aa])"),
        ("(;SZ[9];B[aa]TR[][bb][]VW[]LB[])", "(;SZ[9];B[aa]TR[bb]VW[])"),
    ] {
        let fixed = pipe(game, &["fix"]).out;
        assert_eq!(fixed, wanted);
        let report = row(&fixed, &["validate"]);
        assert!(
            codes(&report).iter().all(|&code| matches!(code, "implied-handicap" | "move-in-root")),
            "{report}"
        );
    }
}

#[test]
fn a_margin_or_a_komi_that_the_rest_of_the_record_belies_is_not_taken() {
    let stones = "(;RU[Japanese]KM[6.5]RE[Black wins by 3 stones];B[pd])";
    assert_eq!(row(stones, &["info"])["result"], "B+");
    assert_eq!(pipe(stones, &["fix"]).out, stones);
    let fox = "(;AP[foxwq]KM[0]HA[0]RE[W+39.50];B[pd];B[dp];W[dd];B[pp])";
    assert!(row(fox, &["info"])["komi"].is_null());
}
