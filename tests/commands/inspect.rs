use serde_json::{Value, json};

use crate::support::{EAR, pick, pipe, row, run, testdata};

/// Three black chains share two eyes in the corner; a white group on the right has one and a half.
const GAME: &str =
    "(;SZ[9]AB[ba][da][ab][cb][db][ac:cc][fa:fc][gc:ic]AW[ea:ec][dc][ad:dd][ia][gb:ib][ga])";

fn status_at(found: &Value, point: &str) -> Value {
    let groups = found["groups"].as_array().unwrap();
    groups.iter().find(|group| group["stones"].as_array().unwrap().contains(&json!(point))).unwrap()
        ["status"]
        .clone()
}

#[test]
fn chains_on_shared_eyes_are_one_living_group() {
    let found = row(GAME, &["inspect", "--point", "B9"]);
    assert_eq!(status_at(&found, "A7"), "unconditionally-alive");
    assert_eq!(found["groups"].as_array().unwrap().len(), 1);
    assert_eq!(
        found["chains"][0],
        json!({"color": "B", "stones": ["B9"], "liberties": ["A9", "C9", "B8"], "atari": false, "group": 0, "to_capture": null, "to_escape": null})
    );
    assert!(found["eyes"].as_array().unwrap().iter().all(|eye| eye["real"] == true));
}

#[test]
fn a_group_with_one_eye_is_in_atari_and_dead() {
    let found = row(GAME, &["inspect", "--point", "G8"]);
    assert_eq!(
        json!([status_at(&found, "G8"), found["chains"][0]["atari"]]),
        json!(["dead", true])
    );
}

#[test]
fn cutting_points_and_false_eyes_are_marked() {
    let found = row("(;SZ[9]AB[ba][ab][ee][ge]AW[bb:db][bc:bg])", &["inspect"]);
    assert_eq!(found["cutting_points"], json!([{"color": "B", "point": "F5"}]));
    assert_eq!(found["eyes"], json!([{"color": "B", "points": ["A9"], "real": false}]));
}

#[test]
fn a_seki_is_called_one() {
    let found = row("", &["inspect", &testdata("cases/rules/seki-no-eyes.sgf")]);
    let groups = found["groups"].as_array().unwrap();
    assert_eq!(groups.iter().filter(|group| group["status"] == "seki").count(), 2);
}

#[test]
fn a_wrong_move_or_point_is_refused() {
    assert_eq!(run(&["inspect", EAR, "--move", "400"]).status, 2);
    assert!(pipe(GAME, &["inspect", "--point", "Z1"]).err.contains("not a point of this board"));
}

#[test]
fn a_problem_with_an_open_wall_is_answered_for_the_player_to_play() {
    let answer = |player: &str| {
        let problem = format!("(;SZ[19]PL[{player}]AB[ab:db][da]AW[ac:ec][eb][gb])");
        pick(&row(&problem, &["inspect"])["answer"], "move outcome")
    };
    assert_eq!([answer("B"), answer("W")], [json!(["B19", "live"]), json!(["B19", "kill"])]);
    assert_eq!(row("(;SZ[19]AB[dd]AW[pp])", &["inspect"])["answer"], json!(null));
}
