//! Which leaves of a device are served by one function.
//!
//! The type of an answer is inferred from its `ask`, and the user's code is written once. So leaves
//! that share an `ask` or an `answer` have all of theirs in one function.

use crate::collections::{Gather, Groups};
use crate::resolve::devices::Speech;
use crate::resolve::graph::{Graph, ROOT, StateId};

/// For the outermost state that has a part in a conversation, the leaves that hold it.
pub type Conversations = Groups<StateId, StateId>;

pub fn conversations(graph: &Graph) -> Conversations {
    let mut conversations = Conversations::new();
    for leaf in graph.device.iter().gather(|_| graph.speakers(ROOT)) {
        let outermost = match graph.speech(leaf) {
            Speech::Opens | Speech::Mounted => Some(leaf),
            Speech::Asks(_) => {
                let mut states = graph.answering(leaf).into_iter();
                states.rfind(|&state| graph.first_question_or_answer(state).is_some())
            }
            Speech::Silent | Speech::Lacking => None,
        };
        if let Some(outermost) = outermost {
            conversations.entry(outermost).push(leaf);
        }
    }
    // An answer has no type while its question is missing.
    conversations.retain(|leaves| {
        let states = leaves.iter().gather(|&leaf| graph.answering(leaf));
        !states
            .filter_map(|state| graph[state].page.question.as_ref())
            .any(|question| question.code.uses.is_broken)
    });
    conversations
}
