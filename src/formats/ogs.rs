//! The game JSON of online-go.com.

use serde_json::Value;

use super::{PLAYERS, add_player, point_at};
use crate::board::{Color, Point, Size};
use crate::record::{Date, Outcome, Rank, WonBy};
use crate::rules::{self, Points};
use crate::sgf::Tree;
use crate::sgf::draft::Draft;

fn points(joined: &Value) -> impl Iterator<Item = Point> {
    joined.as_str().unwrap_or_default().as_bytes().chunks(2).filter_map(Point::from_letters)
}

fn rank(player: &Value) -> Option<Rank> {
    let level = player["rank"].as_f64()?;
    Some(match level {
        _ if player["professional"] == true => {
            Rank::Professional((level - 36.0).clamp(1.0, 9.0) as u8)
        }
        ..30.0 => Rank::kyu((30.0 - level).ceil() as u8),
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
        "resignation" => WonBy::Resignation,
        "timeout" => WonBy::Time,
        "disconnection" | "disqualification" | "abandonment" => WonBy::Forfeit,
        "cancellation" => return Some(Outcome::Void),
        _ => margin.map_or(WonBy::Unknown, WonBy::Points),
    };
    let winner = Color::BOTH[["black", "white"].into_iter().position(is_winner)?];
    Some(Outcome::Win(winner, won_by))
}

fn describe(game: &Value, draft: &mut Draft<'static>) {
    for (properties, side) in PLAYERS.into_iter().zip(["black", "white"]) {
        let player = &game["players"][side];
        let rank = rank(player).map(|rank| rank.to_string()).unwrap_or_default();
        add_player(draft, properties, player["username"].as_str().unwrap_or_default(), &rank);
    }
    let number = |value: &Value| value.as_number().map(ToString::to_string);
    let clock = &game["time_control"];
    let overtime = number(&clock["periods"]).zip(number(&clock["period_time"]));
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
        ("TM", number(&clock["main_time"]).or(number(&clock["initial_time"]))),
        ("OT", overtime.map(|(count, period)| format!("{count}x{period} byo-yomi"))),
    ] {
        draft.add_text(Tree::ROOT, name, &value.unwrap_or_default());
    }
}

/// A move's point, and its colour if that is stated.
fn read_move(entry: &Value) -> Option<(Option<Point>, Option<Color>)> {
    let point = match (entry[0].as_i64()?, entry[1].as_i64()?) {
        (-1, -1) => None,
        (x, y) => Some(point_at(x, y)?),
    };
    Some((
        point,
        entry[3]
            .as_u64()
            .and_then(|color| Color::BOTH.get(color.checked_sub(1)? as usize).copied()),
    ))
}

pub(super) fn read(game: &Value) -> Result<Draft<'static>, String> {
    let side = |key| game[key].as_u64().and_then(|side| u32::try_from(side).ok());
    let size =
        side("width").zip(side("height")).and_then(|(width, height)| Size::new(width, height));
    let mut draft = Draft::new(size.ok_or("`width` and `height` are not a board size")?);
    describe(game, &mut draft);
    let mut moves = game["moves"].as_array().ok_or("`moves` is not a list")?.iter().map(|entry| {
        read_move(entry).ok_or_else(|| format!("{:.40} is not a move", entry.to_string()))
    });
    let mut turn = if game["initial_player"] == "white" { Color::White } else { Color::Black };
    let mut black: Vec<Point> = points(&game["initial_state"]["black"]).collect();
    if let Some(stones) =
        side("handicap").filter(|&stones| stones > 1 && game["free_handicap_placement"] == true)
    {
        for placed in moves.by_ref().take(stones as usize) {
            black.extend(placed?.0);
        }
        turn = Color::White;
    }
    draft.add_points(Tree::ROOT, "AB", black);
    draft.add_points(Tree::ROOT, "AW", points(&game["initial_state"]["white"]));
    for played in moves {
        let (point, color) = played?;
        let color = color.unwrap_or(turn);
        draft.add_move(draft.last_node(), 1, color, point);
        turn = color.opponent();
    }
    Ok(draft)
}
