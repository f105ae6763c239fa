//! The tools that all the rest is written with: names, generics, paths into the cells, and routines.

pub mod access;
pub mod generics;
pub mod lints;
pub mod locals;
pub mod names;
pub mod routines;
pub mod splices;
pub mod waiting;

use std::cell::RefCell;

use proc_macro2::TokenStream;

use crate::plan::Plan;
use crate::plan::layout::Layout;
use crate::plan::needs::Needs;
use crate::plan::selection::Selection;
use crate::resolve::graph::Graph;
use names::Names;
use routines::Routines;
use waiting::Waiting;

/// What a function that writes code needs to know. It is called `w`, and passed first.
#[derive(Clone)]
pub struct Writer<'a> {
    pub plan: &'a Plan<'a>,
    pub graph: &'a Graph,
    pub layout: &'a Layout,
    pub needs: &'a Needs,
    pub selection: &'a Selection<'a>,
    pub names: &'a Names,
    /// How the code that is being written names the core: `self`, in a routine.
    pub this: TokenStream,
    /// The code stands in a method of the machine, and has copies of routines in it. It is inside this many.
    splices: Option<usize>,
    /// The code only answers a question, and has no observer.
    is_silent: bool,
    routines: &'a RefCell<Routines>,
    waiting: &'a RefCell<Waiting>,
}

impl<'a> Writer<'a> {
    pub fn new(
        plan: &'a Plan<'a>,
        names: &'a Names,
        routines: &'a RefCell<Routines>,
        waiting: &'a RefCell<Waiting>,
    ) -> Self {
        let Plan { graph, layout, needs, selection, .. } = plan;
        Self {
            plan,
            graph,
            layout,
            needs,
            selection,
            names,
            this: code!(self),
            splices: None,
            is_silent: false,
            routines,
            waiting,
        }
    }

    pub fn silent(&self) -> Self {
        Self { is_silent: true, ..self.clone() }
    }

    /// For code in which the core is `this`.
    pub fn on(&self, this: TokenStream) -> Self {
        Self { this, ..self.clone() }
    }
}
