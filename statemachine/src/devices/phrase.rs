use core::fmt;
use core::ops::Deref;

#[cfg(feature = "alloc")]
type Words = alloc::borrow::Cow<'static, str>;
#[cfg(not(feature = "alloc"))]
type Words = &'static str;

/// A few words for the player: made `from` a `&'static str` or, with `alloc`, from a `String`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Phrase(Words);

impl From<&'static str> for Phrase {
    fn from(words: &'static str) -> Self {
        Self(Words::from(words))
    }
}

#[cfg(feature = "alloc")]
impl From<alloc::string::String> for Phrase {
    fn from(words: alloc::string::String) -> Self {
        Self(words.into())
    }
}

impl Deref for Phrase {
    type Target = str;

    fn deref(&self) -> &str {
        AsRef::as_ref(&self.0)
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
