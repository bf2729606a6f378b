//! A game as a query for KataGo's analysis engine.

use serde::Serialize;
use serde_json::{Value, json};

use super::script::Script;
use super::{Loss, Losses, json_text};
use crate::go::{Color, Compensation, Counting, Ko, Point, Points, Referee, Rules, Suicide, rules};
use crate::record::{Record, RuleName, Terms};
use crate::sgf::NodeIndex;

/// In half points.
const LARGEST_KOMI: i64 = 800;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Query<'a> {
    id: &'a str,
    initial_stones: Vec<[&'static str; 2]>,
    pub initial_player: &'static str,
    pub moves: Vec<[&'static str; 2]>,
    rules: Value,
    komi: Points,
    #[serde(skip_serializing_if = "Option::is_none")]
    white_handicap_bonus: Option<&'static str>,
    board_x_size: u8,
    board_y_size: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    analyze_turns: Option<Vec<usize>>,
    override_settings: Value,
}

fn rules_value(rules: &Rules, losses: &mut Losses) -> Value {
    const SHARED_NAMES: [&str; 8] = [
        "aga-button",
        "japanese",
        "korean",
        "aga",
        "new-zealand",
        "tromp-taylor",
        "stone-scoring",
        "ancient-territory",
    ];
    if rules::preset(rules.name()) == Some(rules) {
        match rules.name() {
            // KataGo's plain `chinese` has no superko.
            "chinese" => return "chinese-ogs".into(),
            name if SHARED_NAMES.contains(&name) => return name.into(),
            _ => {}
        }
    }
    let ko = match rules.ko {
        Ko::Basic | Ko::Vacated => "SIMPLE",
        Ko::Positional => "POSITIONAL",
        Ko::Situational | Ko::NaturalSituational => "SITUATIONAL",
    };
    let is_area = rules.counting == Counting::Area;
    let scoring = if is_area { "AREA" } else { "TERRITORY" };
    let tax = if rules.group_tax {
        "ALL"
    } else if rules.seki_eyes {
        "NONE"
    } else {
        "SEKI"
    };
    let bonus = match rules.compensation {
        Compensation::None => "0",
        Compensation::PerStone | Compensation::FromOneStone => "N",
        Compensation::PerStoneButOne => "N-1",
    };
    // KataGo has the button only with area counting.
    let (suicide, button) = (rules.suicide != Suicide::Forbidden, rules.button && is_area);
    let [sui, button_digit, friendly] = [suicide, button, rules.friendly_pass].map(u8::from);
    let spelt =
        format!("ko{ko}score{scoring}tax{tax}sui{sui}button{button_digit}whb{bonus}fpok{friendly}");
    let is_exact = RuleName::read(&spelt).is_some_and(|theirs| {
        // A query has its komi and its stones, so the usual ones make no difference.
        let Rules { komi, handicap_komi, result_in_stones, opening, placement, .. } = *rules;
        let theirs = theirs.rules.into_owned();
        let theirs = Rules { komi, handicap_komi, result_in_stones, opening, placement, ..theirs };
        rules.changes_from(&theirs).is_empty()
    });
    losses.extend((!is_exact).then_some(Loss::Rules));
    json!({
        "ko": ko,
        "scoring": scoring,
        "tax": tax,
        "suicide": suicide,
        "hasButton": button,
        "friendlyPassOk": rules.friendly_pass,
        "whiteHandicapBonus": bonus,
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
    let query = query(record, terms, referee, losses);
    let analyze_turns = every_turn.then(|| (0..=query.moves.len()).collect());
    json_text::put(&Query { id, analyze_turns, ..query }, out);
    out.push(b'\n');
}

/// About the last position, and without an id.
pub(crate) fn query(
    record: &Record<'_>,
    terms: &Terms<'_>,
    referee: &mut Referee,
    losses: &mut Losses,
) -> Query<'static> {
    let size = record.size;
    let mut taken = terms.rules.clone().into_owned();
    // KataGo refuses the suicide of one stone under any rules.
    taken.suicide =
        if taken.suicide == Suicide::Allowed { Suicide::MultiStone } else { taken.suicide };
    let script = Script::of(record, &taken, referee, losses);
    // KataGo pays for any black stones that are down before White's first, handicap or not. Where
    // those are not the handicap, it is told to pay nothing, and what is due goes into the komi.
    let white_answers =
        script.moves.first().is_none_or(|&(color, point)| color == Color::White && point.is_some());
    let pays_rightly = taken.compensation == Compensation::None
        || (script.starts_with_handicap(record) && white_answers);
    let due = if pays_rightly { 0 } else { taken.compensation_for(record.handicap_or_one()) };
    let wanted = terms.komi + Points::whole(due);
    let Script { stones, moves, .. } = script;
    let halves = (wanted.hundredths() + 25).div_euclid(50).clamp(-LARGEST_KOMI, LARGEST_KOMI);
    let komi = Points::from_hundredths(halves as i32 * 50);
    losses.extend((komi != wanted).then_some(Loss::Komi));
    losses.extend((size.width().max(size.height()) > 19).then_some(Loss::LargeBoard));
    let pair = |color: Color, point: Option<Point>| {
        [color.letter(), point.map_or("pass", |point| size.vertex_name(point))]
    };
    let named = || {
        let start =
            record.tree.main_line().take_while(|&node| record.moves_in(node).next().is_none());
        record.player_after(0..start.count() as NodeIndex)
    };
    let first = moves.first().map_or_else(named, |played| played.0);
    Query {
        id: "",
        initial_stones: stones.iter().map(|&(color, point)| pair(color, Some(point))).collect(),
        initial_player: first.letter(),
        moves: moves.iter().map(|&(color, point)| pair(color, point)).collect(),
        rules: rules_value(&terms.rules, losses),
        komi,
        white_handicap_bonus: (!pays_rightly).then_some("0"),
        board_x_size: size.width(),
        board_y_size: size.height(),
        analyze_turns: None,
        // Otherwise the sign of the answers depends on the engine's configuration.
        override_settings: json!({"reportAnalysisWinratesAs": "BLACK"}),
    }
}
