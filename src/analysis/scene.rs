//! A game where its record stops.

use crate::go::{Color, Point, Position};

#[derive(Clone)]
pub(crate) struct Scene {
    pub position: Position,
    pub to_play: Color,
    /// Where that player may not take back a ko.
    pub ko: Option<Point>,
    /// The points of the last few moves, the latest first.
    pub recent: Vec<Point>,
    pub passed: bool,
}

impl Scene {
    /// Whether the player to move may play here.
    pub fn allows(&self, point: Point) -> bool {
        self.position[point].is_none()
            && self.ko != Some(point)
            && self.after(point).position[point].is_some()
    }

    /// After his move on an empty point.
    pub fn after(&self, point: Point) -> Scene {
        let mut position = self.position.clone();
        let captured = position.play(self.to_play, point);
        let is_alone = position[point].is_some() && position.chain(point).len() == 1;
        let ko = captured.first().copied().filter(|_| {
            is_alone && captured.len() == 1 && position.liberties(&[point]) == captured
        });
        let recent = [point].into_iter().chain(self.recent.iter().copied()).collect();
        Scene { position, to_play: self.to_play.opponent(), ko, recent, passed: false }
    }
}
