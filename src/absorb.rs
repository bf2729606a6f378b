//! Totals that workers keep apart, and that are then added up in the order of the input.

use std::collections::BTreeMap;

/// Something that a later part of the input adds to.
pub trait Absorb: Default + Send {
    /// Adds what came after.
    fn absorb(&mut self, more: Self);
}

impl Absorb for () {
    fn absorb(&mut self, (): ()) {}
}

impl Absorb for u64 {
    fn absorb(&mut self, more: u64) {
        *self += more;
    }
}

impl<T: Send> Absorb for Vec<T> {
    fn absorb(&mut self, more: Vec<T>) {
        self.extend(more);
    }
}

impl<K: Ord + Send, T: Absorb> Absorb for BTreeMap<K, T> {
    fn absorb(&mut self, more: Self) {
        more.into_iter().for_each(|(key, more)| self.entry(key).or_default().absorb(more));
    }
}

impl<T: Absorb, const N: usize> Absorb for [T; N]
where
    [T; N]: Default,
{
    fn absorb(&mut self, more: Self) {
        self.iter_mut().zip(more).for_each(|(own, more)| own.absorb(more));
    }
}

/// Declares a struct that [`Absorb`]s field by field.
#[macro_export]
macro_rules! totals {
    ($(#[$about:meta])* $seen:vis struct $name:ident { $($(#[$note:meta])* $shown:vis $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        #[derive(Default)]
        $seen struct $name { $($(#[$note])* $shown $field: $type,)* }

        impl $crate::Absorb for $name {
            fn absorb(&mut self, more: Self) {
                $($crate::Absorb::absorb(&mut self.$field, more.$field);)*
            }
        }
    };
}
