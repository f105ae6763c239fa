//! Programs that each lean on one feature, whose expansion could grow faster than the chart.

/// `states` states, which all target one conduit that has a branch to each of them.
pub fn conduit(states: usize) -> String {
    let state = |index| format!("state Leaf{index} {{ on Next => Pick; }}\n");
    let leaves: String = (0..states).map(state).collect();
    program("", &format!("events {{ Next }} initial Leaf0;\n{leaves}{}", conduit_to_each(states)))
}

/// The same with five states to a parent, hooks on the parents, and an action on each rule.
pub fn nested_conduit(states: usize) -> String {
    let state = |index| format!("state Leaf{index} {{ on Next => Pick do *count += {index}; }}\n");
    let parent = |first: usize| {
        let children: String = (first..states.min(first + 5)).map(state).collect();
        format!(
            "state Parent{first} {{ initial Leaf{first}; enter {{ *count += {first}; }} exit {{ *count ^= {first}; }}
            {children} }}\n"
        )
    };
    let parents: String = (0..states).step_by(5).map(parent).collect();
    program(
        "",
        &format!("events {{ Next }} initial Parent0;\n{parents}{}", conduit_to_each(states)),
    )
}

fn conduit_to_each(states: usize) -> String {
    let branch = |index| format!("if *count == {index} => Leaf{index};\n");
    let branches: String = (1..states).map(branch).collect();
    format!("conduit Pick {{\n{branches} else => Leaf0; }}")
}

/// A ring of leaves, from each of which `last` can lead to any.
pub fn typestate(leaves: usize) -> String {
    let leaf =
        |index| format!("state Leaf{index} {{ on Next => Leaf{}; }}\n", (index + 1) % leaves);
    let ring: String = (0..leaves).map(leaf).collect();
    program(
        "",
        &format!(
            "typestate; events {{ Next, Back }} remember 4; initial Leaf0; on Back => last;\n{ring}"
        ),
    )
}

/// A ring of states that each have data.
pub fn data(states: usize, derives: &str) -> String {
    let state = |index| {
        let next = (index + 1) % states;
        format!(
            "state Leaf{index} {{ data value: u32 = {index}; on Next => Leaf{next} do *count += *value; }}\n"
        )
    };
    let ring: String = (0..states).map(state).collect();
    let attribute =
        if derives.is_empty() { String::new() } else { format!("#[derive({derives})]") };
    program(&attribute, &format!("events {{ Next }} initial Leaf0;\n{ring}"))
}

fn program(attribute: &str, body: &str) -> String {
    format!(
        "statemachine::state_machine! {{
            {attribute}
            pub machine Large(count: u32) {{ {body} }}
        }}

        fn main() {{
            let mut count = 0;
            Large::start(&mut count).send(LargeEvent::Next, &mut count);
        }}\n"
    )
}
