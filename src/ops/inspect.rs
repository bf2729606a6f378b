//! The anatomy of one position.

use serde::Serialize;
use serde_json::{Value, json};

use super::Moment;
use crate::Error;
use crate::board::{Position, Size};
use crate::game::Game;
use crate::rules::Referee;
use crate::scoring::inspection::Inspection;
use crate::scoring::scene;

pub(crate) struct Inspected {
    pub move_number: u32,
    pub position: Position,
    pub found: Inspection,
}

/// With `point`, only the group on it or the groups beside it.
pub(crate) fn inspect(
    game: &Game<'_>,
    moment: Moment,
    point: Option<&str>,
    referee: &mut Referee,
) -> Result<Inspected, Error> {
    let record = game.record()?;
    let nodes = moment.reach(&record, referee)?;
    let scene = scene(referee, record.player_after(nodes.into_iter()));
    let mut found = Inspection::of(&scene);
    if let Some(name) = point {
        let point = record
            .size
            .point(name)
            .ok_or_else(|| Error::NoSuchPoint(name.to_owned(), record.size))?;
        found.narrow_to(point, &scene.position);
    }
    Ok(Inspected { move_number: referee.moves(), position: scene.position, found })
}

#[derive(Default, Serialize)]
pub struct Row {
    #[serde(rename = "move")]
    move_number: Option<u32>,
    chains: Option<Vec<Value>>,
    groups: Option<Vec<Value>>,
    eyes: Option<Vec<Value>>,
    cutting_points: Option<Vec<Value>>,
}

impl Row {
    pub fn new(size: Size, moves: u32, found: &Inspection) -> Row {
        let chains = found.chains.iter().map(|chain| {
            let (stones, liberties) = (size.vertices(&chain.stones), size.vertices(&chain.liberties));
            json!({"color": chain.color.letter(), "stones": stones, "liberties": liberties, "atari": liberties.len() == 1, "group": chain.group})
        });
        let groups = found.groups.iter().map(|group| json!({"color": group.color.letter(), "stones": size.vertices(&group.stones), "status": group.life.key()}));
        let eyes = found.eyes.iter().map(|eye| json!({"color": eye.color.letter(), "points": size.vertices(&eye.points), "real": !eye.is_false}));
        let cuts = found
            .cutting_points
            .iter()
            .map(|(point, color)| json!({"color": color.letter(), "point": size.vertex(*point)}));
        Row {
            move_number: Some(moves),
            chains: Some(chains.collect()),
            groups: Some(groups.collect()),
            eyes: Some(eyes.collect()),
            cutting_points: Some(cuts.collect()),
        }
    }
}
