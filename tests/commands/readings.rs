//! Records that say a thing in an unusual way.

use serde_json::json;

use crate::support::{Scratch, codes, pick, pipe, row};

/// Black down column E and White down F: Black leads by 9, by area and by territory.
fn walls() -> String {
    ('a'..='i').map(|y| format!(";B[e{y}];W[f{y}]")).collect()
}

fn query(game: &str) -> serde_json::Value {
    pipe(game, &["convert", "--to", "katago"]).rows().remove(0)
}

#[test]
fn every_value_of_a_property_is_seen() {
    let game = "(;AP[GNU Go:3.8]AP[foxwq]KM[6.5]KM[6.5]AB[aa][bb];W[dd]C[a];B[ee]C[b])";
    let found = row(game, &["info", "--fields", "AP,application,AB,KM,C,W"]);
    assert_eq!(
        pick(&found, "AP application AB KM C W"),
        json!(["GNU Go:3.8; foxwq", "GNU Go:3.8; foxwq", "aa bb", "6.5", "a b", "dd"])
    );
    for (condition, games) in [("AP = foxwq", 1), ("AB = bb and C = b", 1), ("AB != bb", 0)] {
        assert_eq!(
            pipe(game, &["info", "--format", "jsonl", "--where", condition]).rows().len(),
            games
        );
    }
}

#[test]
fn an_empty_value_hides_no_later_one() {
    let game = "(;SZ[]SZ[9]KM[]RE[]PB[][Ann]KM[6.5];B[ee]RE[B+R])";
    assert_eq!(
        pick(&row(game, &["info"]), "width komi result black"),
        json!([9, 6.5, "B+R", "Ann"])
    );
    assert!(!codes(&row(game, &["validate"])).contains(&"conflicting-values"));
}

#[test]
fn a_move_with_many_points_is_setup() {
    let game = "(;SZ[9];B[cc][cg]AW[gc];W[aa][bb][cd];B[dd])";
    assert_eq!(row(game, &["info"])["moves"], 1);
    assert_eq!(pipe(game, &["fix"]).out, "(;SZ[9];AB[cc][cg]AW[gc];AW[aa][bb][cd];B[dd])");
    assert!(pipe(game, &["convert", "--swap-colors"]).out.contains("AW[cc][cg]AB[gc]"));
    assert_eq!(row("(;SZ[9];B[cc][cg])", &["validate"])["ok"], false);
}

#[test]
fn each_game_of_a_tree_has_its_own_information() {
    let suicide = ";B[ab];W[aa];B[bb];W[ee];B[ca];W[ba]";
    for (first, second, wanted) in [
        ("RU[Japanese]", "RU[NZ]", json!([])),
        ("RU[NZ]", "RU[Japanese]", json!(["suicide"])),
        ("RU[NZ]", "C[No rules]", json!(["suicide"])),
        ("RU[NZ]", "RU[NZ]DT[2023-02-30]", json!(["impossible-date"])),
    ] {
        let game = format!("(;SZ[9](;{first};B[cc])(;{second}{suicide}))");
        assert_eq!(json!(codes(&row(game, &["validate"]))), wanted, "{first} {second}");
    }
    let picture =
        pipe("(;SZ[9](;PB[Ann];B[cc])(;PB[Cy];B[dd]))", &["render", "--variation", "1"]).out;
    assert!(picture.contains("Cy") && !picture.contains("Ann"), "{picture}");
}

#[test]
fn a_handicap_may_be_placed_while_white_passes() {
    let game = format!("(;SZ[9]RU[AGA]KM[0.5]HA[2];B[bb];W[];B[bh];W[hh]{};B[];W[])", walls());
    assert!(codes(&row(&game, &["validate"])).is_empty());
    let text = pipe(&game, &["score"]).out;
    assert!(text.starts_with("-: B+7.5") && text.contains("by territory: B+7.5"), "{text}");
}

#[test]
fn the_last_pl_says_who_plays() {
    assert_eq!(query("(;SZ[9]PL[B];AB[cc][dd]AW[ee]PL[W])")["initialPlayer"], "W");
    let first_added = |player: &str| {
        let game = format!("(;SZ[7];AB[ca:cg]AW[ea:eg]PL[{player}])");
        row(game, &["score"])["added_moves"][0].as_str().unwrap()[..1].to_owned()
    };
    assert_eq!([first_added("B"), first_added("W")], ["B", "W"]);
}

#[test]
fn the_first_to_pass_takes_the_button() {
    for rules in ["koPOSITIONALscoreAREAtaxNONEsui0button1", "aga-button"] {
        for (ending, margin) in [(";B[];W[];B[]", 2.5), (";B[aa];W[];B[];W[]", 1.5)] {
            let game = format!("(;SZ[9]KM[7]RU[{rules}]RE[B+{margin}]{}{ending})", walls());
            assert_eq!(row(&game, &["score"])["breakdown"]["button"].as_object().unwrap().len(), 2);
            assert_eq!(row(&game, &["score"])["margin"], margin);
            assert_eq!(pipe(&game, &["validate", "--results", "--strict"]).status, 0);
            let exported = query(&game)["rules"].clone();
            assert!(exported == "aga-button" || exported["hasButton"] == true, "{exported}");
        }
    }
}

#[test]
fn only_the_second_cleanup_phase_is_free() {
    let margin = |rules: &str, ending: &str| {
        let game = format!("(;SZ[9]KM[8.5]RU[{rules}]{}{ending})", walls());
        row(game, &["score"])["margin"].as_f64().unwrap()
    };
    let katago = "koSIMPLEscoreTERRITORYtaxSEKIsui0";
    assert_eq!(margin(katago, ";B[];W[];B[];W[];B[bb];W[];B[]"), 0.5);
    assert_eq!(margin(katago, ";B[];W[];B[bb];W[];B[]"), -0.5);
    assert_eq!(margin(katago, ";B[];W[];B[]TR[aa];W[];B[bb];W[];B[]"), -0.5);
    assert_eq!(margin("Japanese", ";B[];W[];B[];W[];B[bb];W[];B[]"), -0.5);
}

#[test]
fn a_game_may_begin_in_a_cleanup_phase() {
    let margin = |phase: u8, ending: &str| {
        let root = "SZ[9]KM[8.5]RU[koSIMPLEscoreTERRITORYtaxSEKIsui0]";
        let game = format!("(;{root}C[gtype=x,beganInEncorePhase={phase}]{}{ending})", walls());
        row(game, &["score"])["margin"].as_f64().unwrap()
    };
    assert_eq!(margin(1, ";B[bb];W[];B[]"), -0.5);
    assert_eq!(margin(1, ";B[];W[];B[bb];W[];B[]"), 0.5);
    assert_eq!(margin(2, ";B[bb];W[];B[]"), 0.5);
}

#[test]
fn katago_gets_only_what_it_takes() {
    assert_eq!(query("(;KM[-399.5])")["komi"], -399.5);
    assert_eq!(query("(;KM[401])")["komi"], 400);
    let run = pipe("(;SZ[9]RU[NZ]AW[ab][ba];W[ee];B[aa])", &["convert", "--to", "katago"]);
    assert_eq!((run.status, run.rows()[0]["moves"].clone()), (1, json!([["W", "E5"]])));
}

#[test]
fn more_slips_are_named() {
    for (header, ending, cause) in [
        ("KM[7.5]RE[W+7.5]", ";B[ha];W[ba]", "no-stones-removed"),
        ("KM[0.5]HA[1]RE[B+7.5]", "", "handicap-compensation"),
    ] {
        let game = format!("(;SZ[9]RU[Chinese]{header}{}{ending};B[];W[])", walls());
        assert_eq!(row(game, &["score"])["mismatch_cause"], cause);
    }
}

#[test]
fn markup_of_older_versions_turns_with_the_board() {
    let turned = pipe("(;SZ[9]RG[aa][ba]SC[aa]SE[aa]EX[aa])", &["convert", "--rotate", "90"]).out;
    assert!(turned.contains("RG[ia][ib]SC[ia]SE[ia]EX[ia]"), "{turned}");
}

#[test]
fn cells_survive_a_spreadsheet_and_a_data_frame() {
    let table = |format| {
        let args = ["info", "--fields", "raw_komi,black,white,event", "--format", format];
        pipe("(;KM[-2]PB[-1+1]PW[\"Bo]EV[a \"b\"])", &args).out.lines().last().unwrap().to_owned()
    };
    assert_eq!(table("csv"), r#"-2,'-1+1,"""Bo","a ""b""""#);
    assert_eq!(table("tsv"), "-2\t'-1+1\t\"\"\"Bo\"\ta \"b\"");
}

#[test]
fn a_value_that_could_not_be_read_back_is_not_set() {
    for setting in ["KM=abc", "HA=two", "RE=perhaps", "DT=2023-02-30", "PL=X", "MN=1.5", "AB=D4"] {
        let run = pipe("(;)", &["convert", "--set", setting]);
        assert!(run.status == 2 && run.err.contains(" takes "), "{setting}: {}", run.err);
    }
}

#[test]
fn a_pattern_may_be_saved_on_any_system() {
    let scratch = Scratch::new();
    scratch.write("a.sgf", "(;SZ[9]AB[cc][dd]AW[dc][cd])");
    let wide = "\u{FEFF}XO\r\nOX\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for pattern in [Vec::from("XO\rOX\r"), Vec::from("\n XO\n\nOX \n\n"), wide] {
        assert_eq!(scratch.write("p.txt", pattern).run(&["find", "p.txt", "a.sgf"]).status, 0);
    }
}

#[test]
fn endless_setup_is_refused_alone() {
    for (nodes, args) in [(500, &["convert", "--to", "moves"][..]), (10_000, &["replay"])] {
        let games = format!("(;SZ[52]{})(;B[aa])", ";AB[aa:ZZ];AE[aa:ZZ]".repeat(nodes));
        let run = pipe(games, args);
        assert!(
            run.status == 1 && run.err.contains("limit") && run.out.contains("A19"),
            "{}",
            run.err
        );
    }
}

#[test]
fn katago_takes_off_only_what_is_proved_dead() {
    let dead = |rules: &str, stones: &str| {
        let game = format!(
            "(;SZ[9]KM[7]RU[koSIMPLEscoreAREAtaxNONEsui0{rules}]{stones}{};B[];W[])",
            walls()
        );
        row(game, &["score"])["dead"].clone()
    };
    assert_eq!(dead("fpok1", "AW[ba]"), json!(["B9"]));
    assert_eq!(dead("", "AW[ba]"), json!([]));
    assert_eq!(dead("", "AW[ba]AB[ab:db][ad:dd]"), json!(["B9"]));
    assert!(codes(&row("(;HA[2]AB[dd];B[pp];W[dp])", &["validate"])).is_empty());
}
