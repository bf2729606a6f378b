//! Sets of points as bits. `N` words hold a board with a border round it.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

#[derive(Clone, Copy, Debug, Eq)]
pub(super) struct Bits<const N: usize>([u64; N]);

impl<const N: usize> Bits<N> {
    pub const EMPTY: Self = Bits([0; N]);

    pub fn single(at: usize) -> Self {
        let mut bits = Self::EMPTY;
        bits.insert(at);
        bits
    }

    pub fn has(&self, at: usize) -> bool {
        self.0[at / 64] >> (at % 64) & 1 != 0
    }

    pub fn insert(&mut self, at: usize) {
        self.0[at / 64] |= 1 << (at % 64);
    }

    pub fn remove(&mut self, at: usize) {
        self.0[at / 64] &= !(1 << (at % 64));
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    pub fn meets(&self, other: &Self) -> bool {
        !(*self & *other).is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn mixed_into(&self, hash: u64) -> u64 {
        let mix = |hash: u64, word: &u64| {
            let product = u128::from(hash ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
            (product >> 64) as u64 ^ product as u64
        };
        self.0.iter().fold(hash, mix)
    }

    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let (mut word, mut rest) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while rest == 0 {
                word += 1;
                rest = *self.0.get(word)?;
            }
            let bit = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            Some(word * 64 + bit)
        })
    }

    /// These points and their neighbours, border included.
    #[inline]
    pub fn grown(&self, stride: usize) -> Self {
        Bits(std::array::from_fn(|index| {
            let word = self.0[index];
            let below = if index > 0 { self.0[index - 1] } else { 0 };
            let above = if index + 1 < N { self.0[index + 1] } else { 0 };
            let sideways = word << 1 | below >> 63 | word >> 1 | above << 63;
            word | sideways
                | word << stride
                | below >> (64 - stride)
                | word >> stride
                | above << (64 - stride)
        }))
    }

    /// These points moved on by `steps`, from 1 to 63, and moved back by as many.
    #[inline]
    pub fn shifted(&self, steps: usize) -> [Self; 2] {
        let word = |index: usize| self.0.get(index).copied().unwrap_or(0);
        let on = |at: usize| word(at) << steps | word(at.wrapping_sub(1)) >> (64 - steps);
        let back = |at: usize| word(at) >> steps | word(at + 1) << (64 - steps);
        [Bits(std::array::from_fn(on)), Bits(std::array::from_fn(back))]
    }

    /// The points to each side of these.
    #[inline]
    pub fn sides(&self, stride: usize) -> [Self; 4] {
        let ([east, west], [south, north]) = (self.shifted(1), self.shifted(stride));
        [east, west, south, north]
    }

    /// The points that touch one of these, be they among them or not.
    #[inline]
    pub fn beside(&self, stride: usize) -> Self {
        self.sides(stride).into_iter().fold(Self::EMPTY, |all, side| all | side)
    }

    /// The points on each diagonal from these.
    #[inline]
    pub fn diagonals(&self, stride: usize) -> [Self; 4] {
        let ([a, b], [c, d]) = (self.shifted(stride - 1), self.shifted(stride + 1));
        [a, b, c, d]
    }

    pub fn has_several(&self) -> bool {
        self.iter().nth(1).is_some()
    }

    /// These points and all that they reach through `within`.
    pub fn flooded(mut self, within: &Self, stride: usize) -> Self {
        loop {
            let next = self | (self.grown(stride) & *within);
            if next == self {
                return self;
            }
            self = next;
        }
    }

    pub fn components(mut self, stride: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let component = Self::single(self.first()?).flooded(&self, stride);
            self -= component;
            Some(component)
        })
    }
}

/// The derived one calls `memcmp`, which is slower on so few words.
impl<const N: usize> PartialEq for Bits<N> {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |all, (own, other)| all | (own ^ other)) == 0
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(points: I) -> Self {
        let mut bits = Self::EMPTY;
        points.into_iter().for_each(|at| bits.insert(at));
        bits
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Bits(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl<const N: usize> BitAnd for Bits<N> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Bits(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl<const N: usize> Sub for Bits<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Bits(std::array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}

impl<const N: usize> BitOrAssign for Bits<N> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> SubAssign for Bits<N> {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
