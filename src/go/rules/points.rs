use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Neg, Sub};

use serde::{Serialize, Serializer};

/// An exact number of points, to the hundredth: a komi, a score or a margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Points(i64);

impl Points {
    pub(crate) const ZERO: Points = Points(0);

    /// `from_hundredths(650)` is 6.5 points.
    pub const fn from_hundredths(hundredths: i32) -> Points {
        Points(hundredths as i64)
    }

    /// The value times 100.
    pub const fn hundredths(self) -> i64 {
        self.0
    }

    pub(crate) const fn whole(points: i32) -> Points {
        Points(points as i64 * 100)
    }

    /// Without its sign.
    pub const fn abs(self) -> Points {
        Points(self.0.abs())
    }

    pub(crate) const fn halved(self) -> Points {
        Points(self.0 / 2)
    }

    /// The hundredths past the whole number below.
    pub(crate) const fn fraction(self) -> i64 {
        self.0.rem_euclid(100)
    }

    /// Reads a decimal such as `6.5`, `-.5` or `7,50`. Refuses what it could not hold exactly.
    pub fn parse(text: &str) -> Option<Points> {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text).as_bytes();
        let point = digits.iter().position(|&byte| byte == b'.' || byte == b',');
        let (whole, fraction) =
            point.map_or((digits, &[][..]), |at| (&digits[..at], &digits[at + 1..]));
        let exact = fraction.iter().skip(2).all(|&digit| digit == b'0');
        if whole.len() > 7 || whole.len() + fraction.len() == 0 || !exact {
            return None;
        }
        let mut hundredths = 0;
        for &digit in whole.iter().chain(fraction.iter().chain(b"00").take(2)) {
            hundredths = hundredths * 10 + i64::from(char::from(digit).to_digit(10)?);
        }
        Some(Points(if text.starts_with('-') { -hundredths } else { hundredths }))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, hundredths) = (self.0.abs() / 100, self.0.abs() % 100);
        let digits = match hundredths {
            0 => whole.to_string(),
            _ if hundredths % 10 == 0 => format!("{whole}.{}", hundredths / 10),
            _ => format!("{whole}.{hundredths:02}"),
        };
        f.pad_integral(self.0 >= 0, "", &digits)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.fraction() {
            0 => serializer.serialize_i64(self.0 / 100),
            _ => serializer.serialize_f64(self.0 as f64 / 100.0),
        }
    }
}

impl Add for Points {
    type Output = Points;

    fn add(self, other: Points) -> Points {
        Points(self.0 + other.0)
    }
}

impl Sub for Points {
    type Output = Points;

    fn sub(self, other: Points) -> Points {
        Points(self.0 - other.0)
    }
}

impl Neg for Points {
    type Output = Points;

    fn neg(self) -> Points {
        Points(-self.0)
    }
}

impl Mul<i32> for Points {
    type Output = Points;

    fn mul(self, factor: i32) -> Points {
        Points(self.0 * i64::from(factor))
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(terms: I) -> Points {
        terms.fold(Points::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_read_exactly_or_not_at_all() {
        for (text, shown) in
            [("6.50", "6.5"), ("-.5", "-0.5"), ("7,5", "7.5"), ("+3.", "3"), ("0.02", "0.02")]
        {
            assert_eq!(Points::parse(text).unwrap().to_string(), shown);
        }
        for text in ["", ".", "-", "6.125", "1e3", "6.5x", "99999999999999999999"] {
            assert_eq!(Points::parse(text), None, "{text}");
        }
    }
}
