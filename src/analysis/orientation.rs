//! Turns a game to one standard way up, with Black to play. The net and the reading depend on
//! which way up it is, so this is what gives a game the same count in every orientation and colouring.

use super::scene::Scene;
use crate::go::{Color, Point, Position, Size, Symmetry};

#[derive(Clone, Copy)]
pub(super) struct Orientation {
    symmetry: Symmetry,
    /// The board as it was given.
    size: Size,
    swaps_colors: bool,
}

impl Orientation {
    /// The one that gives the scene the first place in an order. Stones that are `marked` break a tie.
    pub fn of(scene: &Scene, marked: &[Point]) -> Orientation {
        let (size, swaps_colors) = (scene.position.size(), scene.to_play == Color::White);
        let all = Symmetry::eight().map(|symmetry| Orientation { symmetry, size, swaps_colors });
        let first = all.min_by_key(|orientation| {
            let Scene { position, recent, ko, .. } = orientation.scene(scene);
            let stones: Vec<_> =
                position.size().points().map(|point| position[point].map(Color::sign)).collect();
            (position.size().height(), stones, recent, ko, orientation.points(marked))
        });
        first.expect("a board has a way up")
    }

    pub fn scene(self, scene: &Scene) -> Scene {
        let stone = |point| scene.position[self.point_back(point)].map(|color| self.color(color));
        Scene {
            position: Position::from_fn(self.symmetry.size_after(self.size), stone),
            to_play: self.color(scene.to_play),
            ko: scene.ko.map(|point| self.point(point)),
            recent: scene.recent.iter().map(|&point| self.point(point)).collect(),
            passed: scene.passed,
        }
    }

    pub fn point(self, point: Point) -> Point {
        self.symmetry.apply(self.size, point)
    }

    pub fn point_back(self, point: Point) -> Point {
        self.symmetry.inverse().apply(self.symmetry.size_after(self.size), point)
    }

    pub fn points(self, points: &[Point]) -> Vec<Point> {
        sorted(points.iter().map(|&point| self.point(point)))
    }

    pub fn points_back(self, points: Vec<Point>) -> Vec<Point> {
        sorted(points.into_iter().map(|point| self.point_back(point)))
    }

    /// Either way.
    pub fn color(self, color: Color) -> Color {
        if self.swaps_colors { color.opponent() } else { color }
    }

    /// Likewise, for a gain of Black's.
    pub fn gain(self, gain: i32) -> i32 {
        gain * self.color(Color::Black).sign()
    }
}

fn sorted(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut points: Vec<_> = points.collect();
    points.sort_unstable();
    points
}
