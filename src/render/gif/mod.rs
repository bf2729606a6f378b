//! Figures as the frames of an animation.
//!
//! The empty board is drawn once. Each frame draws only the points that have changed, and its caption.

mod lzw;
mod palette;

use std::ops::Range;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::Tree;

use super::svg::{self, BoardSvg, Layer, Theme};
use super::{Figure, Heading, Mark, Sheet, png};
use crate::Error;
use crate::go::Point;
use lzw::{Lzw, UNCHANGED};
use palette::Palette;

/// In hundredths of a second.
const LAST_FRAME: u16 = 300;
const MOST_PIXELS: f32 = 40e9;
const MOST_PIXELS_OF_A_FRAME: f32 = 100e6;
/// Drawn around a patch and thrown away, as a thin line smears where a picture's edge cuts it.
const RIM: usize = 28;
/// No more are drawn at once.
const PIXELS_OF_A_STRIP: usize = 1 << 20;

/// Columns and rows of pixels.
type Area = [Range<usize>; 2];

/// The runs of one colour in a row, each with the column after it.
type Runs = Vec<(u16, [u8; 4])>;

/// A part of a frame, in the colours of the palette.
struct Patch {
    area: Area,
    pixels: Vec<u8>,
}

struct Screen {
    scale: f32,
    sides: [usize; 2],
    /// The heading and the empty board.
    backdrop: Vec<Runs>,
    palette: Palette,
}

fn strips([columns, rows]: Area) -> impl Iterator<Item = Area> {
    let (height, end) = ((PIXELS_OF_A_STRIP / columns.len().max(1)).max(1), rows.end);
    rows.step_by(height).map(move |top| [columns.clone(), top..end.min(top + height)])
}

fn runs(pixels: &[[u8; 4]]) -> impl Iterator<Item = &[[u8; 4]]> {
    pixels.chunk_by(|one, other| one == other)
}

impl Screen {
    /// From the left, top, right and bottom of an area of the SVG.
    fn area(&self, edges: [f32; 4]) -> Area {
        [0, 1].map(|axis| {
            let [from, to] =
                [(edges[axis] * self.scale).floor(), (edges[axis + 2] * self.scale).ceil()];
            (from as usize).min(self.sides[axis])..(to as usize).min(self.sides[axis])
        })
    }

    fn draw(&self, tree: &Tree, [columns, rows]: &Area) -> Option<Pixmap> {
        let mut picture = Pixmap::new(columns.len() as u32, rows.len() as u32)?;
        picture.fill(Color::WHITE);
        let lines = picture.data_mut().as_chunks_mut().0.chunks_mut(columns.len());
        for (line, runs) in lines.zip(self.backdrop.iter().skip(rows.start)) {
            let mut from = 0;
            for &(end, color) in
                &runs[runs.partition_point(|run| usize::from(run.0) <= columns.start)..]
            {
                let to = usize::from(end).min(columns.end) - columns.start;
                line[std::mem::replace(&mut from, to)..to].fill(color);
                if to == line.len() {
                    break;
                }
            }
        }
        let place = Transform::from_scale(self.scale, self.scale)
            .post_translate(-(columns.start as f32), -(rows.start as f32));
        resvg::render(tree, place, &mut picture.as_mut());
        Some(picture)
    }

    fn set_backdrop(&mut self, tree: &Tree) {
        for strip in strips(self.sides.map(|side| 0..side)) {
            let picture = self.draw(tree, &strip);
            let rows = picture.iter().flat_map(|it| it.data().as_chunks().0.chunks(self.sides[0]));
            self.backdrop.extend(rows.map(|row| {
                let mut end = 0;
                let ended = |run: &[[u8; 4]]| {
                    end += run.len() as u16;
                    (end, run[0])
                };
                runs(row).map(ended).collect()
            }));
        }
    }

    fn patch(&mut self, tree: &Tree, area: Area) -> Option<Patch> {
        let wider = [0, 1].map(|axis| {
            area[axis].start.saturating_sub(RIM)..self.sides[axis].min(area[axis].end + RIM)
        });
        let (picture, [left, top]) =
            (self.draw(tree, &wider)?, [0, 1].map(|axis| area[axis].start - wider[axis].start));
        let lines =
            picture.data().as_chunks().0.chunks(wider[0].len()).skip(top).take(area[1].len());
        let mut pixels = Vec::with_capacity(area[0].len() * area[1].len());
        for run in lines.flat_map(|line| runs(&line[left..][..area[0].len()])) {
            pixels.resize(pixels.len() + run.len(), self.palette.index(run[0]));
        }
        Some(Patch { area, pixels })
    }

    /// Draws these areas into `shown`, and compresses the pixels that change. Returns their rows.
    fn encode(
        &mut self,
        tree: &Tree,
        mut areas: Vec<Area>,
        shown: &mut [u8],
        lzw: &mut Lzw,
    ) -> Range<usize> {
        let (width, mut first, mut written) = (self.sides[0], None, 0);
        let mut patches: Vec<Patch> = Vec::new();
        for row in 0..self.sides[1] {
            patches.retain(|patch| row < patch.area[1].end);
            let reached = areas.extract_if(.., |area| area[1].start == row);
            patches.extend(reached.filter_map(|area| self.patch(tree, area)));
            patches.sort_by_key(|patch| patch.area[0].start);
            for Patch { area: [columns, rows], pixels } in &patches {
                let line = &pixels[(row - rows.start) * columns.len()..][..columns.len()];
                for (at, &pixel) in (row * width + columns.start..).zip(line) {
                    if shown[at] != pixel && at >= written {
                        if first.is_none() {
                            (first, written) = (Some(row), row * width);
                        }
                        lzw.unchanged(at - written);
                        lzw.pixel(pixel);
                        (shown[at], written) = (pixel, at + 1);
                    }
                }
            }
        }
        let rows = first.unwrap_or(0)..written.div_ceil(width).max(1);
        lzw.unchanged(rows.end * width - written);
        rows
    }
}

/// `None` if a change may reach beyond its point.
fn changed_points(before: &Figure, now: &Figure) -> Option<Vec<Point>> {
    let look = |figure: &Figure, point| {
        (figure.stones[point], figure.last_move == Some(point), figure.highlights.contains(&point))
    };
    let differs = |&point: &Point| {
        look(before, point) != look(now, point) || before.marks[point] != now.marks[point]
    };
    let points = Vec::from_iter(now.view.points().filter(differs));
    let has_label = |&point: &Point| {
        [before, now].iter().any(|it| matches!(it.marks[point], Some(Mark::Label(_))))
    };
    let is_local = (&before.lines, &before.dimmed) == (&now.lines, &now.dimmed)
        && !points.iter().any(has_label);
    is_local.then_some(points)
}

/// `delay` is in hundredths of a second. The figures share one view.
pub(crate) fn animate(
    header: &Heading,
    figures: &[Figure],
    theme: Theme,
    (scale, delay): (f32, u16),
) -> Result<Vec<u8>, Error> {
    let draw = |figure, layer: Layer<'_>| {
        svg::layer(&Sheet { header, figures: std::slice::from_ref(figure) }, theme, layer)
    };
    let first = figures.first().ok_or(Error::Internal)?;
    let empty = draw(first, Layer::Board);
    // A long caption takes another line.
    let heights = figures.iter().map(|figure| draw(figure, Layer::Play(&|_| false)).sides[1]);
    let [right, bottom] = [empty.sides[0], heights.fold(1.0, f32::max)];
    let [width, height] = [right, bottom].map(|side| (side * scale).ceil());
    if width.max(height) > u16::MAX.into()
        || width * height > MOST_PIXELS_OF_A_FRAME
        || width * height * figures.len() as f32 > MOST_PIXELS
    {
        return Err(Error::PictureTooLarge);
    }
    let sides = [width as usize, height as usize];
    let mut screen = Screen { scale, sides, backdrop: Vec::new(), palette: Palette::new() };
    screen.set_backdrop(&png::parse(&empty.text)?);
    let failed = |error: gif::EncodingError| Error::Unwritable(error.to_string());
    let mut table = screen.palette.colors.clone();
    table.resize(256, [255; 3]);
    let mut encoder = Encoder::new(Vec::new(), width as u16, height as u16, table.as_flattened())
        .map_err(failed)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
    let ([inset, step, _], [left, top, _, foot]) = (BoardSvg::measures(first), empty.board);
    let square = |point: &Point| {
        let (corner, half) = (first.view.top_left, step / 2.0);
        let x = left + inset + step * f32::from(point.x() - corner.x());
        let y = top + inset + step * f32::from(point.y() - corner.y());
        [x - half, y - half, x + half, y + half]
    };
    let (mut shown, mut lzw) = (vec![UNCHANGED; sides[0] * sides[1]], Lzw::new());
    for (index, figure) in figures.iter().enumerate() {
        let changed = figures[..index].last().and_then(|before| changed_points(before, figure));
        // A stone's soft edge can reach into the square beside it.
        let is_near = |point: Point| {
            let touches =
                |other: &Point| other.x().abs_diff(point.x()) + other.y().abs_diff(point.y()) < 2;
            changed.as_ref().is_none_or(|points| points.iter().any(touches))
        };
        let tree = png::parse(&draw(figure, Layer::Play(&is_near)).text)?;
        let words = [0.0, if changed.is_some() { foot } else { 0.0 }, right, bottom];
        let edges = changed.iter().flatten().map(square).chain([words]);
        let areas = Vec::from_iter(edges.flat_map(|edges| strips(screen.area(edges))));
        let rows = screen.encode(&tree, areas, &mut shown, &mut lzw);
        let frame = Frame {
            top: rows.start as u16,
            width: width as u16,
            height: rows.len() as u16,
            delay: if index + 1 == figures.len() { LAST_FRAME.max(delay) } else { delay },
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            buffer: lzw.finish().into(),
            ..Frame::default()
        };
        encoder.write_lzw_pre_encoded_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map_err(failed)
}
