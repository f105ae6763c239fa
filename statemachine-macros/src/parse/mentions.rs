//! The places where a definition names a state or an event, for `emit::editor`.

use proc_macro2::Ident;

use super::Parser;
use super::expect::RESERVED;
use crate::tokens::{Cursor, Token};

pub struct Mention {
    pub kind: MentionKind,
    /// As it is written, known or not. `None` where a name is yet to be typed.
    pub name: Option<Ident>,
}

#[derive(Clone, Copy)]
pub enum MentionKind {
    State,
    Event,
}

impl Mention {
    /// `token` is whatever stands where the name belongs.
    pub fn new(kind: MentionKind, token: Option<&Token>) -> Self {
        // rustc still parses the paths, and a keyword in one would be a second error.
        let is_name = |word: &str| !RESERVED.contains(&word) && word != "gen";
        let name = token.filter(|token| token.word().is_some_and(is_name)).and_then(Token::ident);
        Self { kind, name: name.cloned() }
    }
}

impl Parser<'_> {
    /// Notes that a name belongs at the cursor. The note outlives a clause that is then skipped.
    pub(super) fn mention(&mut self, kind: MentionKind, input: &Cursor) {
        self.mentions.push(Mention::new(kind, input.peek()));
    }
}
