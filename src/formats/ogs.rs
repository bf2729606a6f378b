//! The game JSON of online-go.com.

use serde_json::Value;

use super::{Flaws, PLAYERS, add_player, new_game, point_at};
use crate::go::rules::setup::{HandicapLayout, handicap_points};
use crate::go::{ANY_RULES, Color, Compensation, Point, Points, Referee, Size, rules};
use crate::record::{Date, Outcome, Rank, Record, WonBy, custom_rules_value, walk};
use crate::score::count::Survey;
use crate::sgf::{GameTree, NodeId, NodeIndex, Outline, Tree};

fn points(joined: &Value) -> impl Iterator<Item = Point> {
    joined.as_str().unwrap_or_default().as_bytes().chunks(2).filter_map(Point::from_letters)
}

fn rank(player: &Value) -> Option<Rank> {
    let level = player["rank"].as_f64().or(player["ranking"].as_f64())?;
    Some(match level {
        _ if player["professional"] == true || player["pro"] == true => {
            Rank::Professional((level - 36.0).clamp(1.0, 9.0) as u8)
        }
        ..30.0 => Rank::Kyu((30.0 - level).ceil() as u8),
        _ => Rank::Dan((level - 29.0) as u8),
    })
}

fn outcome(game: &Value) -> Option<Outcome> {
    let is_winner = |side: &str| {
        let ids = [&game[format!("{side}_player_id")], &game["players"][side]["id"]];
        game["winner"] == side || (!game["winner"].is_null() && ids.contains(&&game["winner"]))
    };
    let how = game["outcome"].as_str().unwrap_or_default().to_lowercase();
    let margin = how.split_once(" point").and_then(|(margin, _)| Points::parse(margin));
    let won_by = match how.as_str() {
        _ if margin == Some(Points::ZERO) => return Some(Outcome::Draw),
        "resignation" | "resign" | "r" => WonBy::Resignation,
        "timeout" => WonBy::Time,
        "disconnection" | "disqualification" | "abandonment" => WonBy::Forfeit,
        "cancellation" => return Some(Outcome::Void),
        _ => margin.map_or(WonBy::Unknown, WonBy::Points),
    };
    let winner = Color::BOTH[["black", "white"].into_iter().position(is_winner)?];
    Some(Outcome::Win(winner, won_by))
}

fn number(value: &Value) -> Option<String> {
    value.as_number().map(ToString::to_string)
}

/// `TM` and `OT`, the second in the words that OGS's own SGF has.
fn clock(control: &Value) -> (Option<String>, Option<String>) {
    let part = |key: &str| number(&control[key]);
    let main_time = ["main_time", "initial_time", "total_time"].into_iter().find_map(part);
    let overtime =
        match ["periods", "stones_per_period", "period_time", "time_increment", "per_move"]
            .map(part)
        {
            [Some(periods), _, Some(time), ..] => Some(format!("{periods}x{time} byo-yomi")),
            [_, Some(stones), Some(time), ..] => Some(format!("{stones}/{time} canadian")),
            [.., Some(increment), _] => Some(format!("{increment} fischer")),
            [.., Some(time)] => Some(format!("{time} simple")),
            _ => None,
        };
    (main_time, overtime)
}

/// `XR`, if White was paid for the handicap otherwise than the named rules have it.
fn own_compensation(game: &Value) -> Option<String> {
    let stones = u32::try_from(game["handicap"].as_u64()?).ok()?;
    let usual = rules::preset(game["rules"].as_str()?)?;
    let is_paid = matches!(usual.name(), "chinese" | "aga" | "ing");
    let mut own = usual.clone();
    own.compensation = match game["score_handicap"].as_bool().unwrap_or(is_paid) {
        false => Compensation::None,
        true if game["aga_handicap_scoring"].as_bool().unwrap_or(usual.name() == "aga") => {
            Compensation::PerStoneButOne
        }
        true if stones == 1 => Compensation::FromOneStone,
        true => Compensation::PerStone,
    };
    custom_rules_value(&own)
        .filter(|_| own.compensation_for(stones) != usual.compensation_for(stones))
}

fn describe(game: &Value, built: &mut GameTree) {
    for (properties, side) in PLAYERS.into_iter().zip(["black", "white"]) {
        let player = &game["players"][side];
        let rank = rank(player).map(|rank| rank.to_string()).unwrap_or_default();
        add_player(built, properties, player["username"].as_str().unwrap_or_default(), &rank);
    }
    let (main_time, overtime) = clock(&game["time_control"]);
    for (name, value) in [
        (
            "RU",
            game["rules"]
                .as_str()
                .map(|name| rules::preset(name).map_or(name, |rules| rules.sgf_name()).to_owned()),
        ),
        ("KM", number(&game["komi"]).or(game["komi"].as_str().map(str::to_owned))),
        ("HA", number(&game["handicap"]).filter(|stones| stones != "0")),
        ("RE", outcome(game).map(|outcome| outcome.to_string())),
        (
            "DT",
            game["start_time"].as_u64().and_then(Date::of_unix_time).map(|date| date.to_string()),
        ),
        ("GN", game["game_name"].as_str().map(str::to_owned)),
        ("PC", number(&game["game_id"]).map(|id| format!("OGS: game {id}"))),
        ("TM", main_time),
        ("OT", overtime),
        ("XR", own_compensation(game)),
    ] {
        built.push_text(Tree::ROOT, name, &value.unwrap_or_default());
    }
}

enum Entry {
    /// `None` is a pass. The colour is seldom stated.
    Move(Option<Point>, Option<Color>),
    /// A stone put down or taken off in a review or a demonstration.
    Edit(Point, Option<Color>),
}

fn read_entry(entry: &Value) -> Option<Entry> {
    let point = match (entry[0].as_i64()?, entry[1].as_i64()?) {
        (-1, -1) => None,
        (x, y) => Some(point_at(x, y)?),
    };
    let color = entry[3].as_u64().and_then(|color| Color::BOTH.get(color.checked_sub(1)? as usize));
    Some(match entry[4]["edited"] == true {
        true => Entry::Edit(point?, color.copied()),
        false => Entry::Move(point, color.copied()),
    })
}

/// A game so far.
struct Start {
    built: GameTree,
    /// The last node of the main line.
    tip: NodeIndex,
    turn: Color,
}

/// An uploaded game: the server keeps its text, and only what was played after it.
fn uploaded(text: &str, described: GameTree, flaws: &mut Flaws) -> Result<Start, String> {
    let mut outline = Outline::default();
    let tree = outline.parse(text.as_bytes(), Some(encoding_rs::UTF_8));
    let tree = tree.map_err(|refusal| format!("`original_sgf` cannot be read: {refusal}"))?;
    let record = Record::read(tree).map_err(|error| format!("in `original_sgf`, {error}"))?;
    if let Some(fault) = tree.faults().iter().find(|fault| fault.kind.is_damage()) {
        flaws.add(1, format!("in `original_sgf`, {}", fault.kind.describe()));
    }
    let mut built = GameTree::standard(tree, tree.all_nodes());
    built.declare();
    tree.all_nodes().for_each(|node| built.set_line(node, 1));
    for property in described.raw_properties(described.root()) {
        let own = built.view().first_in(tree.all_nodes(), property.id());
        if own.is_none() {
            built.push(Tree::ROOT, &property.name(), property.raw_values());
        }
    }
    Ok(Start { built, tip: tree.main_line().end - 1, turn: record.player_after(tree.main_line()) })
}

fn set_up(
    game: &Value,
    size: Size,
    mut built: GameTree,
    entries: &mut Vec<Entry>,
) -> Result<Start, String> {
    let stones = game["handicap"].as_u64().filter(|&stones| stones > 1).unwrap_or(0) as usize;
    let fixed = handicap_points(size, stones as u32, HandicapLayout::Traditional);
    let is_free = game["free_handicap_placement"].as_bool().unwrap_or_else(|| {
        let is_fixed_by_rule =
            matches!(game["rules"].as_str(), Some("japanese" | "korean" | "aga"));
        game.get("initial_state").is_none() && (!is_fixed_by_rule || fixed.is_none())
    });
    let mut black: Vec<Point> = points(&game["initial_state"]["black"]).collect();
    let mut turn = if game["initial_player"] == "white" { Color::White } else { Color::Black };
    if stones > 0 && is_free {
        // A pass between two handicap stones is no move of the game.
        let (mut placed, mut turns) = (0, 0);
        while let Some(Entry::Move(point, _)) = entries.get(turns).filter(|_| placed < stones) {
            black.extend(point);
            (placed, turns) = (placed + usize::from(point.is_some()), turns + 1);
        }
        entries.drain(..turns);
        turn = Color::White;
    } else if stones > 0 && game.get("initial_state").is_none() {
        black = fixed
            .ok_or_else(|| format!("no points are known for {stones} handicap stones on {size}"))?;
        turn = Color::White;
    }
    built.push_points(Tree::ROOT, "AB", black);
    built.push_points(Tree::ROOT, "AW", points(&game["initial_state"]["white"]));
    if turn == Color::White && entries.is_empty() {
        built.push_text(Tree::ROOT, "PL", "W");
    }
    Ok(Start { built, tip: Tree::ROOT, turn })
}

/// The players agreed on the dead stones, and SGF keeps those as territory. An empty point that
/// they removed is neutral.
fn mark_territory(game: &Value, built: &mut GameTree, last: NodeIndex) -> Option<()> {
    let removed: Vec<Point> = points(&game["removed"]).collect();
    let was_counted = game["removed"].is_string()
        && outcome(game).is_some_and(|result| result.margin().is_some());
    let record = Record::read(built.view()).ok().filter(|_| was_counted || !removed.is_empty())?;
    let mut referee = Referee::default();
    walk::play_main_line(&record, ANY_RULES, &mut referee);
    let (position, size) = (referee.board().position(), record.size);
    let is_dead = |point: &Point| position[*point].is_some() && removed.contains(point);
    let survey = Survey::of(&position, &size.points().filter(is_dead).collect::<Vec<_>>(), &[]);
    let owner = |point: Point| match position[point] {
        Some(color) => is_dead(&point).then_some(color.opponent()),
        None => survey.map[point].owner().filter(|_| !removed.contains(&point)),
    };
    for (name, color) in [("TB", Color::Black), ("TW", Color::White)] {
        built.remove(NodeId(last), name);
        built.push_points(last, name, size.points().filter(|&point| owner(point) == Some(color)));
    }
    Some(())
}

pub(super) fn read(game: &Value, flaws: &mut Flaws) -> Result<GameTree, String> {
    let side = |key| game[key].as_u64().and_then(|side| u32::try_from(side).ok());
    let size =
        side("width").zip(side("height")).and_then(|(width, height)| Size::new(width, height));
    let size = size.ok_or("`width` and `height` are not a board size")?;
    let mut described = new_game(size);
    describe(game, &mut described);
    let entries = game["moves"].as_array().into_iter().flatten().map(|entry| {
        read_entry(entry).ok_or_else(|| format!("{:.40} is not a move", entry.to_string()))
    });
    let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
    let Start { mut built, mut tip, mut turn } = match game["original_sgf"].as_str() {
        Some(text) if !text.trim().is_empty() => uploaded(text, described, flaws)?,
        _ => set_up(game, size, described, &mut entries)?,
    };
    for entry in entries {
        match entry {
            Entry::Move(point, color) => {
                let color = color.unwrap_or(turn);
                (tip, turn) = (built.push_move(tip, 1, color, point), color.opponent());
            }
            Entry::Edit(point, color) => {
                tip = built.push_node(tip, 1);
                let name =
                    color.map_or("AE", |color| if color == Color::Black { "AB" } else { "AW" });
                built.push_points(tip, name, [point]);
            }
        }
    }
    mark_territory(game, &mut built, tip);
    Ok(built)
}
