//! The SVG of a chart is well formed, complete, and laid out without overlaps.

#![allow(dead_code, reason = "the machines are only drawn")]

#[path = "../checks/world.rs"]
mod world;

use roxmltree::{Document, Node};
use statemachine::diagram::{AnyState, Description, NodeKind};
use statemachine::{Describe, state_machine};

state_machine! {
    machine Lone { initial A; state A; }
}

state_machine! {
    machine Everything(text: String) {
        events { Go, Back, Stun, Wake }
        stack 1;
        remember 1;
        initial Many;
        on Stun => push 勇者;
        parallel Many {
            on Back if text == "</text><script>&\"\u{0}" => Choose;
            state R1 { initial Deep; on Wake => reenter R1; state Inner { initial Deep; state Deep { on Go => reenter (Shallow, B2); } } state Shallow { on Go => Inner; } }
            state R2 { initial B1; state B1 { on Go => B1; } state B2 { after 1s => Many; } }
            state R3 runs Lone;
            state R4 { every 1s; }
            state R5;
            conduit Choose { if text.is_empty() => End; else => Away; }
        }
        state Away { on Back => deep history Many; on Go => last else End; }
        state 勇者 { on Wake => pop else Away; }
        final End;
    }
}

type Area = [f64; 4];

fn area(rect: Node) -> Area {
    let [x, y, width, height] = ["x", "y", "width", "height"]
        .map(|name| rect.attribute(name).unwrap().parse::<f64>().unwrap());
    [x, y, x + width, y + height]
}

fn holds(outer: Area, inner: Area) -> bool {
    outer[0] <= inner[0] && outer[1] <= inner[1] && outer[2] >= inner[2] && outer[3] >= inner[3]
}

fn overlap(first: Area, second: Area) -> bool {
    first[0] < second[2] && second[0] < first[2] && first[1] < second[3] && second[1] < first[3]
}

fn check(description: Description<AnyState>) -> String {
    let text = statemachine_inspector::svg(description).unwrap();
    let document = Document::parse(&text).unwrap();
    let groups = |class: &str| {
        let is_wanted = |node: &Node| {
            node.attribute("class").is_some_and(|own| own.split(' ').next() == Some(class))
        };
        document.descendants().filter(is_wanted).collect::<Vec<_>>()
    };
    let nodes: Vec<_> = description.nodes().collect();
    let names: Vec<_> = groups("name").iter().map(|name| name.text().unwrap()).collect();
    assert_eq!(names, nodes.iter().map(|node| node.name()).collect::<Vec<_>>());

    let areas: Vec<_> = groups("body")
        .into_iter()
        .map(|body| body.has_tag_name("rect").then(|| area(body)))
        .collect();
    let boxes = || {
        nodes
            .iter()
            .filter(|node| node.kind() != NodeKind::Conduit)
            .map(|&node| (node, areas[node.index()].unwrap()))
    };
    let labels: Vec<_> =
        groups("label").iter().map(|label| area(label.first_child().unwrap())).collect();
    for (node, own) in boxes().skip(1) {
        assert!(holds(areas[node.parent().unwrap().index()].unwrap(), own), "{node:?}");
        assert!(
            !boxes().any(|(other, area)| other != node
                && other.parent() == node.parent()
                && overlap(own, area)),
            "{node:?}"
        );
        assert!(
            node.children().next().is_some() || !labels.iter().any(|&label| overlap(own, label)),
            "{node:?}"
        );
    }
    for arrow in groups("arrow") {
        let Some([left, top, right, bottom]) =
            areas[arrow.attribute("data-to").unwrap().parse::<usize>().unwrap()]
        else {
            continue;
        };
        let tip =
            arrow.last_child().unwrap().attribute("transform").unwrap().split(['(', ' ', ')']);
        let [x, y] =
            tip.filter_map(|number| number.parse::<f64>().ok()).take(2).collect::<Vec<_>>()[..]
        else {
            panic!()
        };
        let is_within = |margin: f64| {
            holds([left - margin, top - margin, right + margin, bottom + margin], [x, y, x, y])
        };
        assert!(is_within(1.0) && !is_within(-1.0), "{arrow:?} does not end at its target");
    }
    let drawn: Vec<_> = document
        .descendants()
        .filter_map(|node| node.attribute("data-rules"))
        .flat_map(|ids| ids.split(' '))
        .collect();
    for rule in nodes.iter().flat_map(|node| node.rules()) {
        assert!(drawn.contains(&&*rule.id().index().to_string()), "{rule:?}");
    }
    assert_eq!(groups("arrow").len(), labels.len());
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    document.descendants().filter_map(|node| node.text()).collect()
}

#[test]
fn each_kind_of_state_and_rule_is_drawn_and_text_stays_text() {
    assert!(
        check(Everything::DESCRIPTION.erased())
            .contains(r#"Back [text == "</text><script>&\"\u{0}"]"#)
    );
}

#[test]
fn the_smallest_and_a_large_chart_are_drawn() {
    check(Lone::DESCRIPTION.erased());
    check(world::World::DESCRIPTION.erased());
}
