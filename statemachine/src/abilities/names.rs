use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::iter::successors;
use core::ops::Index;

use super::PathError;

pub(super) const MOST_SEGMENTS: usize = 64;

/// The id of a dotted path, such as `Movement.Blocked.Stunned`. Abilities, stats and item types are
/// named by tags too.
///
/// It has a meaning only with the [`Registry`](super::Registry) that gave it out. With another one
/// it stands for some other path, or causes a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(u32);

impl Tag {
    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The registered tags, with their paths and their hierarchy. No lookup allocates.
///
/// ```
/// # use statemachine::abilities::Registry;
/// let mut registry: Registry = Registry::new();
/// let stunned = registry.tag("Movement.Blocked.Stunned")?;
///
/// let names = registry.names();
/// assert_eq!(names.find(" movement . blocked . STUNNED "), Some(stunned));
/// assert!(names.is_within(stunned, names["Movement"]));
/// # Ok::<(), statemachine::abilities::PathError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Names {
    nodes: Vec<Node>,
    roots: Vec<Tag>,
    deepest: usize,
}

#[derive(Clone, Debug)]
struct Node {
    path: Box<str>,
    segment_start: usize,
    parent: Option<Tag>,
    /// Sorted by their folded last segments, as the roots are.
    children: Vec<Tag>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    first_new: Tag,
    deepest: usize,
}

impl Names {
    pub(super) const fn new() -> Self {
        Self { nodes: Vec::new(), roots: Vec::new(), deepest: 0 }
    }

    /// The tag of `path`, if it is registered. Letter case and spaces around a segment do not matter.
    #[must_use]
    pub fn find(&self, path: &str) -> Option<Tag> {
        self.locate(path).copied()
    }

    /// The path of `tag`, with each segment spelled as it was first registered.
    #[must_use]
    pub fn path(&self, tag: Tag) -> &str {
        &self.node(tag).path
    }

    /// The tag whose path is one segment shorter.
    #[must_use]
    pub fn parent(&self, tag: Tag) -> Option<Tag> {
        self.node(tag).parent
    }

    /// Whether `tag` is `ancestor` or lies below it, so that holding it answers a query for `ancestor`.
    #[must_use]
    pub fn is_within(&self, tag: Tag, ancestor: Tag) -> bool {
        self.lineage(tag).any(|tag| tag == ancestor)
    }

    /// Every tag, in the order of registration. A parent comes before its children.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Tag> + use<> {
        (0..self.next_tag().0).map(Tag)
    }

    /// `tag`, then its ancestors.
    pub(super) fn lineage(&self, tag: Tag) -> impl Iterator<Item = Tag> {
        successors(Some(tag), |&tag| self.parent(tag))
    }

    /// The most tags that this many holds can answer for.
    pub(super) fn reach_of(&self, holds: usize) -> usize {
        holds.saturating_mul(self.deepest).min(self.nodes.len())
    }

    pub(super) fn register(&mut self, path: &str) -> Result<Tag, PathError> {
        self.deepest = self.deepest.max(count_segments(path)?);
        let leaf = segments(path).fold(None, |parent, segment| {
            Some(match self.search(parent, segment) {
                Ok(place) => self.children(parent)[place],
                Err(place) => self.insert(parent, segment, place),
            })
        });
        Ok(leaf.expect("a path has at least one segment"))
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { first_new: self.next_tag(), deepest: self.deepest }
    }

    /// Forgets the tags that were registered after `mark`.
    pub(super) fn go_back_to(&mut self, Mark { first_new, deepest }: Mark) {
        self.nodes.truncate(first_new.index());
        let families = self.nodes.iter_mut().map(|node| &mut node.children);
        for children in families.chain([&mut self.roots]) {
            children.retain(|&child| child < first_new);
        }
        self.deepest = deepest;
    }

    fn insert(&mut self, parent: Option<Tag>, segment: &str, place: usize) -> Tag {
        let tag = self.next_tag();
        let path: Box<str> = match parent {
            Some(parent) => format!("{}.{segment}", self.path(parent)).into(),
            None => segment.into(),
        };
        let segment_start = path.len() - segment.len();
        self.nodes.push(Node { path, segment_start, parent, children: Vec::new() });
        match parent {
            Some(parent) => self.nodes[parent.index()].children.insert(place, tag),
            None => self.roots.insert(place, tag),
        }
        tag
    }

    fn locate(&self, path: &str) -> Option<&Tag> {
        let mut found: Option<&Tag> = None;
        for segment in segments(path) {
            let parent = found.copied();
            found = Some(&self.children(parent)[self.search(parent, segment).ok()?]);
        }
        found
    }

    fn search(&self, parent: Option<Tag>, segment: &str) -> Result<usize, usize> {
        self.children(parent).binary_search_by(|&child| {
            let node = self.node(child);
            let own = &node.path[node.segment_start..];
            if own.is_ascii() && segment.is_ascii() {
                let upper = |byte: u8| byte.to_ascii_uppercase();
                own.bytes().map(upper).cmp(segment.bytes().map(upper))
            } else {
                folded(own).cmp(folded(segment))
            }
        })
    }

    fn children(&self, parent: Option<Tag>) -> &[Tag] {
        parent.map_or(&self.roots, |parent| &self.node(parent).children)
    }

    fn node(&self, tag: Tag) -> &Node {
        self.nodes.get(tag.index()).expect("the tag comes from another registry")
    }

    fn next_tag(&self) -> Tag {
        Tag(u32::try_from(self.nodes.len()).expect("a registry holds fewer than 2^32 tags"))
    }
}

/// [`find`](Names::find), for a path that must be there. It panics if it is not.
impl Index<&str> for Names {
    type Output = Tag;

    #[track_caller]
    fn index(&self, path: &str) -> &Tag {
        match self.locate(path) {
            Some(tag) => tag,
            None => panic!("the tag `{path}` is not registered"),
        }
    }
}

pub(super) fn count_segments(path: &str) -> Result<usize, PathError> {
    let count = segments(path).take(MOST_SEGMENTS + 1).count();
    if count > MOST_SEGMENTS {
        Err(PathError::TooDeep)
    } else if segments(path).any(str::is_empty) {
        Err(PathError::EmptySegment(path.into()))
    } else {
        Ok(count)
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('.').map(str::trim)
}

/// Going down and then up also joins the letters that have two lower or two upper forms.
pub(super) fn folded(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase)
}
