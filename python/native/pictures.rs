//! What the pictures of a game share.

use pyo3::prelude::*;
use sgfkit::{Drawing, Moment, Overlay};

use crate::values::{self, mistake};

pub struct Wishes<'a> {
    pub moment: Moment,
    pub region: Option<&'a str>,
    pub overlay: Option<&'a str>,
    pub moves: Option<(u32, u32)>,
}

pub fn drawing(Wishes { moment, region, overlay, moves }: Wishes<'_>) -> PyResult<Drawing> {
    let mut drawing = Drawing::new().at(moment);
    if let Some(name) = region {
        drawing = drawing.region(values::region(name)?);
    }
    if let Some(name) = overlay {
        let index = values::choice("overlay", name, &["count", "liberties", "status"])?;
        drawing = drawing.overlay([Overlay::Count, Overlay::Liberties, Overlay::Status][index]);
    }
    match moves {
        None => Ok(drawing),
        Some((first @ 1.., last)) if first <= last && overlay.is_none() => {
            Ok(drawing.moves(first..=last))
        }
        Some(_) => {
            Err(mistake("moves is a first and a last number, from 1, and goes with no overlay"))
        }
    }
}
