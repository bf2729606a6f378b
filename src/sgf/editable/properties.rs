//! The properties of a [`GameTree`], by their types.

use std::borrow::Cow;

use super::{GameTree, NodeId};
use crate::go::{Color, Point, Size};
use crate::sgf::value::{self, Rectangle};
use crate::sgf::write;

/// Why a property cannot be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PropertyError {
    /// SGF cannot hold the name.
    #[error("`{0}` is not a property's name, which is in capitals, as KM is")]
    Name(String),
    /// `CA` would misdescribe the game's text.
    #[error("the game's text is in {0}, and can only be moved to UTF-8")]
    Charset(&'static str),
    /// The game's charset is only guessed, so its text cannot be joined or moved.
    #[error("the game's charset is only guessed, so text outside ASCII cannot be written into it")]
    GuessedCharset,
    /// The game would have to move to UTF-8, and some of its bytes do not decode.
    #[error("the game's text is damaged, and would lose bytes in a move to UTF-8")]
    DamagedText,
}

/// What the values of a property can be read as.
pub trait FromProperty: Sized {
    /// There is at least one value, decoded and unescaped.
    fn from_values(values: &[Cow<'_, str>]) -> Option<Self>;
}

/// What can be written as the values of a property.
pub trait ToProperty {
    /// Without escapes. No values remove the property.
    fn to_values(&self) -> Vec<String>;
}

impl GameTree {
    /// The names and values of a node, in order.
    pub fn properties(
        &self,
        node: NodeId,
    ) -> impl Iterator<Item = (Cow<'_, str>, Vec<Cow<'_, str>>)> {
        self.raw_properties(node).map(|property| (property.name(), property.texts().collect()))
    }

    /// `None` if the node lacks the property, or if it is not of this type. A move is an
    /// `Option<Point>`, a list of points a `Vec<Point>`, and any property a `String` or a
    /// `Vec<String>`. A pass is empty, even where it is written `tt`.
    pub fn get<T: FromProperty>(&self, node: NodeId, name: &str) -> Option<T> {
        let named = self.raw_properties(node).filter(|property| property.name() == name);
        let mut values: Vec<_> = named.flat_map(|property| property.texts()).collect();
        if matches!(name, "B" | "W") && values == ["tt"] {
            let size = self.get(self.root(), "SZ").unwrap_or(Size::STANDARD);
            if size.width().max(size.height()) <= 19 {
                values[0] = Cow::Borrowed("");
            }
        }
        T::from_values(Some(&values).filter(|values| !values.is_empty())?)
    }

    /// Replaces a property in its place, or adds it. Text is written in the game's charset; if that
    /// cannot hold it, the whole game moves to UTF-8, as it does when `CA` is set to that. A game
    /// whose charset is only guessed takes nothing but ASCII until `CA` is set to the right one.
    pub fn set(
        &mut self,
        node: NodeId,
        name: &str,
        value: impl ToProperty,
    ) -> Result<(), PropertyError> {
        let is_name = name.starts_with(|first: char| first.is_ascii_uppercase())
            && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        if !is_name {
            return Err(PropertyError::Name(name.to_owned()));
        }
        let texts = value.to_values();
        if name == "CA" {
            self.admit_label(texts.first())?;
        } else if self.get::<Vec<String>>(node, name).as_ref() == Some(&texts) {
            // The text may be a guess or damaged, and its bytes are better than their reading.
            return Ok(());
        } else if texts.iter().any(|text| !text.is_ascii()) {
            self.make_room_for(&texts.concat(), (node, name))?;
        }
        let mut values: Vec<_> = texts.iter().map(|text| self.encoded(text)).collect();
        self.rewrite(node.0, |property| {
            (property.name() == name).then(|| (name.to_owned(), std::mem::take(&mut values)))
        });
        self.push(node.0, name, values);
        Ok(())
    }

    /// Returns whether the node had the property.
    pub fn remove(&mut self, node: NodeId, name: &str) -> bool {
        let had_it = self.raw_properties(node).any(|property| property.name() == name);
        self.rewrite(node.0, |property| (property.name() == name).then(Default::default));
        had_it
    }
}

/// For the types that are one value.
macro_rules! single_values {
    ($($type:ty: $read:expr, $write:expr;)*) => {$(
        impl $crate::sgf::FromProperty for $type {
            fn from_values(values: &[std::borrow::Cow<'_, str>]) -> Option<Self> {
                let read: fn(&str) -> Option<$type> = $read;
                read(values.first()?)
            }
        }

        impl $crate::sgf::ToProperty for $type {
            fn to_values(&self) -> Vec<String> {
                let write: fn(&$type) -> String = $write;
                vec![write(self)]
            }
        }
    )*};
}
pub(crate) use single_values;

fn letters(point: &Point) -> String {
    point.letters().into_iter().map(char::from).collect()
}

single_values! {
    String: |text| Some(text.to_owned()), String::clone;
    i64: |text| value::number(text.trim().as_bytes()), i64::to_string;
    Color: |text| Color::BOTH.into_iter().find(|color| color.letter() == text.trim()),
        |color| color.letter().to_owned();
    Size: Size::parse, |size| write::size_value(*size);
    Point: |text| value::point(text.as_bytes()), letters;
    Option<Point>: |text| if text.is_empty() { Some(None) } else { value::point(text.as_bytes()).map(Some) },
        |point| point.as_ref().map(letters).unwrap_or_default();
}

impl ToProperty for &str {
    fn to_values(&self) -> Vec<String> {
        vec![(*self).to_owned()]
    }
}

impl<T: ToProperty> ToProperty for Vec<T> {
    fn to_values(&self) -> Vec<String> {
        self.iter().flat_map(T::to_values).collect()
    }
}

impl FromProperty for Vec<String> {
    fn from_values(values: &[Cow<'_, str>]) -> Option<Self> {
        Some(values.iter().map(|text| text.to_string()).collect())
    }
}

/// Rectangles are spelt out.
impl FromProperty for Vec<Point> {
    fn from_values(values: &[Cow<'_, str>]) -> Option<Self> {
        let filled = values.iter().filter(|text| !text.is_empty());
        let lists: Option<Vec<_>> = filled.map(|text| Rectangle::read(text.as_bytes())).collect();
        Some(lists?.into_iter().flat_map(Rectangle::points).collect())
    }
}
