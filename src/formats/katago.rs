//! A game as a query for KataGo's analysis engine.

use serde::Serialize;
use serde_json::{Value, json};

use super::script::Script;
use super::{Loss, Losses, json};
use crate::board::{Color, Point};
use crate::record::{Record, Terms};
use crate::rules::{self, Compensation, Counting, Ko, Points, Referee, Rules, Suicide};
use crate::sgf::Tree;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Query<'a> {
    id: &'a str,
    initial_stones: Vec<[&'static str; 2]>,
    initial_player: &'static str,
    moves: Vec<[&'static str; 2]>,
    rules: Value,
    komi: Points,
    board_x_size: u8,
    board_y_size: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    analyze_turns: Option<Vec<usize>>,
    override_settings: Value,
}

fn rules_value(rules: &Rules, losses: &mut Losses) -> Value {
    const SHARED_NAMES: [&str; 8] = [
        "japanese",
        "korean",
        "chinese",
        "aga",
        "new-zealand",
        "tromp-taylor",
        "stone-scoring",
        "ancient-territory",
    ];
    if SHARED_NAMES.contains(&rules.name()) && rules::preset(rules.name()) == Some(rules) {
        return rules.name().into();
    }
    losses.insert(Loss::Rules);
    json!({
        "ko": match rules.ko {
            Ko::Basic | Ko::Vacated => "SIMPLE",
            Ko::Positional => "POSITIONAL",
            Ko::Situational | Ko::NaturalSituational => "SITUATIONAL",
        },
        "scoring": if rules.counting == Counting::Area { "AREA" } else { "TERRITORY" },
        "tax": if rules.group_tax { "ALL" } else if rules.seki_eyes { "NONE" } else { "SEKI" },
        "suicide": rules.suicide != Suicide::Forbidden,
        "hasButton": false,
        "whiteHandicapBonus": match rules.compensation {
            Compensation::None => "0",
            Compensation::PerStone => "N",
            Compensation::PerStoneButOne => "N-1",
        },
    })
}

/// Asks about every turn, or only about the last.
pub(crate) fn write(
    record: &Record<'_>,
    terms: &Terms<'_>,
    (id, every_turn): (&str, bool),
    referee: &mut Referee,
    losses: &mut Losses,
    out: &mut Vec<u8>,
) {
    let size = record.size;
    let Script { stones, moves, .. } = Script::of(record, &terms.rules, referee, losses);
    let halves = (terms.komi.hundredths() + 25).div_euclid(50).clamp(-300, 300);
    let komi = Points::from_hundredths(halves as i32 * 50);
    losses.extend((komi != terms.komi).then_some(Loss::Komi));
    losses.extend((size.width().max(size.height()) > 19).then_some(Loss::LargeBoard));
    let pair = |color: Color, point: Option<Point>| {
        [color.letter(), point.map_or("pass", |point| size.vertex_name(point))]
    };
    let usual = if record.handicap > 0 { Color::White } else { Color::Black };
    let first =
        moves.first().map(|played| played.0).or(record.player_in(Tree::ROOT)).unwrap_or(usual);
    let query = Query {
        id,
        initial_stones: stones.iter().map(|&(color, point)| pair(color, Some(point))).collect(),
        initial_player: first.letter(),
        moves: moves.iter().map(|&(color, point)| pair(color, point)).collect(),
        rules: rules_value(&terms.rules, losses),
        komi,
        board_x_size: size.width(),
        board_y_size: size.height(),
        analyze_turns: every_turn.then(|| (0..=moves.len()).collect()),
        // Otherwise the sign of the answers depends on the engine's configuration.
        override_settings: json!({"reportAnalysisWinratesAs": "BLACK"}),
    };
    json::put(&query, out);
    out.push(b'\n');
}
