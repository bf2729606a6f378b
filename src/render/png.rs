//! Turns our SVG into pixels.

use std::sync::LazyLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, FontdbResolver, fontdb::Database};

use crate::Error;

const MOST_PIXELS: f32 = 100e6;
const LONGEST_SVG: usize = 16 << 20;

fn embedded() -> Database {
    let mut fonts = Database::new();
    fonts.load_font_data(include_bytes!("fonts/european.ttf").to_vec());
    fonts
}

static EMBEDDED: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(embedded));

/// Chinese, Japanese and Korean are too large to embed.
static WITH_SYSTEM_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = embedded();
        fonts.load_system_fonts();
        fonts
    })
});

pub(crate) fn render(svg: &str, scale: f32) -> Result<Vec<u8>, Error> {
    let tree = parse(svg)?;
    let (width, height) =
        ((tree.size().width() * scale).ceil(), (tree.size().height() * scale).ceil());
    let mut pixels = (width * height <= MOST_PIXELS)
        .then(|| Pixmap::new(width as u32, height as u32))
        .flatten()
        .ok_or(Error::PictureTooLarge)?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    pixels.encode_png().map_err(|error| Error::Unwritable(error.to_string()))
}

pub(super) fn parse(svg: &str) -> Result<usvg::Tree, Error> {
    if svg.len() > LONGEST_SVG {
        return Err(Error::PictureTooLarge);
    }
    let is_european = svg.chars().all(|character| matches!(character, '\0'..='\u{17F}' | '\u{370}'..='\u{45F}' | '\u{2010}'..='\u{2026}' | '\u{FFFD}'));
    let font = if is_european { &*EMBEDDED } else { &*WITH_SYSTEM_FONTS };
    usvg::Tree::from_str(
        svg,
        &usvg::Options::default(),
        &usvg::Resolvers { font, ..Default::default() },
    )
    .map_err(|error| Error::Unwritable(error.to_string()))
}
