//! The types that a field of a rule set can have, as rule files spell them.

use crate::go::{ByColor, Color, Points};

/// A field's type.
pub(super) trait Setting: Sized {
    fn read(text: &str) -> Option<Self>;
    fn show(&self) -> String;
    fn choices() -> String;
}

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { $($variant),* }

        impl $crate::go::rules::setting::Setting for $name {
            fn read(text: &str) -> Option<Self> {
                match text { $($text => Some($name::$variant),)* _ => None }
            }

            fn show(&self) -> String {
                match self { $($name::$variant => $text),* }.to_owned()
            }

            fn choices() -> String {
                [$($text),*].join(", ")
            }
        }
    )*};
}
pub(super) use choices;

impl Setting for bool {
    fn read(text: &str) -> Option<bool> {
        match text {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            _ => None,
        }
    }

    fn show(&self) -> String {
        self.to_string()
    }

    fn choices() -> String {
        "true, false".to_owned()
    }
}

impl Setting for Points {
    fn read(text: &str) -> Option<Points> {
        Points::parse(text)
    }

    fn show(&self) -> String {
        self.to_string()
    }

    fn choices() -> String {
        "a number of points, such as 6.5".to_owned()
    }
}

impl Setting for Option<ByColor<u32>> {
    fn read(text: &str) -> Option<Self> {
        match text {
            "unlimited" => Some(None),
            "standard" => Some(Some(ByColor::new(181, 180))),
            _ => {
                let (black, white) = text.split_once('/').unwrap_or((text, text));
                Some(Some(ByColor::new(black.parse().ok()?, white.parse().ok()?)))
            }
        }
    }

    fn show(&self) -> String {
        let both =
            |stones: ByColor<u32>| format!("{}/{}", stones[Color::Black], stones[Color::White]);
        self.map_or("unlimited".to_owned(), both)
    }

    fn choices() -> String {
        "unlimited, standard (181/180), a number each, or BLACK/WHITE".to_owned()
    }
}
