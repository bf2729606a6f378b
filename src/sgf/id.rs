use std::fmt;

/// A property's name as a small number. Names of more than two capitals all share [`Id::OTHER`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id(u16);

macro_rules! ids {
    ($($name:ident)*) => { $(pub const $name: Id = Id::of(stringify!($name));)* };
}

impl Id {
    pub const OTHER: Id = Id(0);
    /// One more than the largest [`Id::index`].
    pub const COUNT: usize = 1 << 10;

    ids!(AB AE AP AW B BM BR BT C CA CR DM DO DT EV FF GB GC GM GN GW HA HD IT KI KM KO L LT M MA
        OT PB PC PL PM PW RD RE RO RU SL SQ ST SZ TB TC TE TM TR TT TW UC W WR WT AN ON SO US CP XA XD XH XO XR XS V N
        AR DD FG LB LN MN VW RG SC SE EX);

    pub const fn of(capitals: &str) -> Id {
        match *capitals.as_bytes() {
            [first] => Id((first as u16 & 31) << 5),
            [first, second] => Id((first as u16 & 31) << 5 | second as u16 & 31),
            _ => Id::OTHER,
        }
    }

    /// Reads a name as written: `AddBlack` is `AB`, and a careless `ab` is too.
    #[inline]
    pub fn read(name: &[u8]) -> Id {
        if name.len() <= 2 && name.iter().all(u8::is_ascii_uppercase) {
            let letter = |index| name.get(index).map_or(0, |&letter| u16::from(letter) & 31);
            return Id(letter(0) << 5 | letter(1));
        }
        if name.iter().all(u8::is_ascii_alphabetic) { Id::of(&capitals(name)) } else { Id::OTHER }
    }

    pub const fn index(self) -> usize {
        self.0 as usize % Id::COUNT
    }
}

/// A name in the spelling of FF[4].
pub(super) fn capitals(name: &[u8]) -> String {
    // What is left must still start with a letter.
    let has_capital =
        name.iter().find(|letter| !letter.is_ascii_lowercase()).is_some_and(u8::is_ascii_uppercase);
    let kept = name.iter().filter(|letter| !(has_capital && letter.is_ascii_lowercase()));
    kept.map(|letter| char::from(letter.to_ascii_uppercase())).collect()
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut letters = [self.0 >> 5, self.0 & 31].into_iter().filter(|&letter| letter != 0);
        letters.try_for_each(|letter| write!(f, "{}", char::from(b'@' + letter as u8)))
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[derive(Clone, Default)]
pub(crate) struct IdSet([u64; Id::COUNT / 64]);

impl IdSet {
    pub fn contains(&self, id: Id) -> bool {
        self.0[id.index() / 64] >> (id.index() % 64) & 1 != 0
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, id: Id) -> bool {
        let (word, bit) = (&mut self.0[id.index() / 64], 1 << (id.index() % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}
