//! The description of a machine, and the diagrams that are drawn from it.

use neighbour::{Everything, EverythingEvent, EverythingState, Score};
use statemachine::diagram::{Effect, GoalKind, Node, NodeKind, Rule};
use statemachine::{Describe, State, state_machine};

fn node(name: &str) -> Node<EverythingState> {
    Everything::DESCRIPTION.nodes().find(|node| node.name() == name).unwrap()
}

fn words<S: State>(rule: Rule<S>) -> (&'static str, Option<&'static str>, Option<&'static str>) {
    (rule.trigger(), rule.guard(), rule.target())
}

fn goals<S: State>(rule: Rule<S>) -> Vec<(&'static str, GoalKind, bool)> {
    rule.goals().map(|goal| (goal.node().name(), goal.kind(), goal.is_fallback())).collect()
}

fn assert_has_lines(diagram: &str, lines: &[&str]) {
    for line in lines {
        assert!(diagram.lines().any(|own| own.trim() == *line), "no `{line}` in\n{diagram}");
    }
}

#[test]
fn the_nodes_are_the_machine_its_states_and_its_conduits() {
    let description = Everything::DESCRIPTION;
    for &state in EverythingState::ALL {
        let node = description.node(state);
        assert_eq!((node.state(), node.name()), (Some(state), state.name()));
        assert_eq!(node.parent().unwrap().state(), state.parent());
        assert!(node.parent().unwrap().children().any(|child| child == node));
    }
    let root = description.root();
    assert_eq!((root.name(), root.state(), root.parent()), ("Everything", None, None));
    assert!(
        root.children().map(Node::name).eq(["Some", "Result", "Err", "Vacant", "Ok", "Option"])
    );
    assert_eq!(
        ["Some", "Left", "Right", "Ok", "Option"].map(|name| node(name).kind()),
        [
            NodeKind::Parallel,
            NodeKind::Leaf,
            NodeKind::Compound,
            NodeKind::Final,
            NodeKind::Conduit
        ]
    );
    assert_eq!((node("Left").mounted(), node("Right").mounted()), (Some("Countdown"), None));
    assert_eq!(
        (node("Option").state(), node("Option").condition()),
        (None, Some("call.points > 0"))
    );
}

#[test]
fn rules_read_as_they_are_written() {
    let rules = Everything::DESCRIPTION.nodes().flat_map(Node::rules);
    assert_eq!(
        rules.map(|rule| (rule.effect(), words(rule))).collect::<Vec<_>>(),
        [
            (Effect::Push, ("priority on Stun", None, Some("push Vacant"))),
            (Effect::Pop, ("on Wake", None, Some("pop else Ok"))),
            (Effect::Go, ("on done", None, Some("Option"))),
            (Effect::Go, ("bind add(amount, _)", Some("amount == 0"), Some("Ok"))),
            (Effect::Forward, ("forward Hit { event, state }", Some("event > state"), None)),
            (Effect::Stay, ("bind add(1 | 2, _)", None, None)),
            (Effect::Defer, ("defer Later(delay)", Some("delay > time_in!(Right)"), None)),
            (Effect::Stay, ("bind add(cx, outcome)", None, None)),
            (Effect::Stay, ("every 5", Some("!is_done!(Left)"), None)),
            (Effect::Go, ("on Hit { mut event, .. }", None, Some("None"))),
            (Effect::Revert, ("on Back", None, Some("last"))),
            (Effect::Go, ("on Leave", None, Some("Err"))),
            (Effect::Go, ("after 10", Some("*step > 0"), Some("history Some"))),
            (Effect::Go, ("when let 1..=9 = *clock", None, Some("Option"))),
            (Effect::Go, ("always", Some("*clock == 0"), Some("Ok"))),
            (Effect::Revert, ("", Some("is_in!(Result)"), Some("revert(2) else Some"))),
            (Effect::Pop, ("", Some("call.points > 1000"), Some("pop"))),
            (Effect::Go, ("else", None, Some("Result"))),
        ]
    );
}

#[test]
fn goals_tell_histories_fallbacks_and_conduits() {
    let initial = node("Right").initial().unwrap();
    assert_eq!(words(initial), ("initial", None, Some("deep history Right else Clone")));
    assert_eq!(
        goals(initial),
        [("Right", GoalKind::DeepHistory, false), ("Clone", GoalKind::Plain, true)]
    );
    assert_eq!(goals(node("Result").rules().last().unwrap()), [("Some", GoalKind::History, false)]);
    assert_eq!(goals(node("Some").rules().next().unwrap()), [("Option", GoalKind::Plain, false)]);
    assert!(node("Some").initial().is_none());
}

state_machine! {
    pub machine Body {
        events { Reset, Step, Rest }
        initial (Walk, Aim);
        parallel Alive {
            on done(Legs) => reenter (Walk, Aim);
            state Legs {
                initial Walk;
                on Reset => reenter Legs;
                state Walk { on all @ _ if matches!(all, BodyEvent::Step) => Walk; on Rest => Tired; }
                conduit Tired { else => Sit; }
                final Sit;
            }
            state Arms { initial Aim; state Aim { on Reset => reenter Arms; } }
        }
    }
}

#[test]
fn a_target_may_have_several_goals() {
    let rule = Body::DESCRIPTION.node(BodyState::Alive).rules().next().unwrap();
    assert_eq!(words(rule), ("on done(Legs)", None, Some("reenter (Walk, Aim)")));
    assert_eq!(rule.effect(), Effect::Reenter);
    assert!(rule.goals().map(|goal| goal.node().name()).eq(["Walk", "Aim"]));
}

#[test]
fn no_arrow_joins_a_frame_to_its_contents_or_a_state_to_itself() {
    let mermaid = Body::DESCRIPTION.mermaid().to_string();
    let arrows = mermaid.lines().map(str::trim).filter(|line| line.contains("-->"));
    assert_eq!(
        arrows.collect::<Vec<_>>(),
        [
            "[*] --> s3",
            "[*] --> s6",
            "[*] --> s3",
            "s4 --> [*]",
            "[*] --> s6",
            "s1_tag --> s3 : on done(Legs)<br>(reenter)",
            "s1_tag --> s6 : on done(Legs)<br>(reenter)",
            "s3 --> s7 : on Rest",
            "s6 --> s5_tag : on Reset<br>(reenter)",
            "s7 --> s4 : else",
        ]
    );
    assert_has_lines(
        &mermaid,
        &["s2_tag : on Reset =#62; reenter Legs", "state \"in Arms\" as s5_tag"],
    );
}

#[test]
fn the_ways_back_have_vertices_of_their_own() {
    assert_has_lines(
        &Everything::DESCRIPTION.dot().to_string(),
        &[
            r#"s0_back1 [label="pop", shape=ellipse, style=dashed, height=0.3];"#,
            r#"s0_tag -> s0_back1 [label="  on Wake\l"];"#,
            r#"s0_back1 -> s9 [label="  else\l", style=dashed];"#,
            r#"s10_back0 -> s1_tag [label="  else\l", lhead=cluster_s1, style=dashed];"#,
            r#"s3_deep [label="H*", shape=circle, margin=0, width=0.35];"#,
            r#"s6 -> s1_history [label="  after 10\l  if *step > 0\l"];"#,
        ],
    );
}

fn arrows(diagram: &impl ToString) -> Vec<String> {
    let diagram = diagram.to_string();
    let lines = diagram
        .lines()
        .map(str::trim)
        .filter(|line| line.contains("-> ") || line.contains("_label"));
    lines
        .filter(|line| !line.contains("[*]") && !line.contains("_start ->"))
        .map(|line| line.split(", shape").next().unwrap().into())
        .collect()
}

state_machine! {
    pub machine Guard(hp: u8) {
        events { Attack, Alarm, Win }
        initial Calm;
        state Calm { initial Idle; on Attack => Combat; on Alarm if *hp > 3 => Combat; state Idle; }
        state Combat { initial Fight; on Win => Calm; state Fight; }
    }
}

#[test]
fn rules_between_two_frames_share_an_arrow_each_way() {
    assert_eq!(
        arrows(&Guard::DESCRIPTION.mermaid()),
        ["s1 --> s3 : on Attack<br>or<br>on Alarm<br>if #42;hp #62; 3", "s3 --> s1 : on Win"]
    );
    assert_eq!(
        arrows(&Guard::DESCRIPTION.dot()),
        [
            r#"s1_label0 [label="on Attack\nor\non Alarm\nif *hp > 3""#,
            r#"s3_label0 [label="on Win""#,
            r#"s1_tag -> s1_label0 [label="", arrowhead=none];"#,
            r#"s1_label0 -> s3_start [label="", lhead=cluster_s3];"#,
            r#"s3_tag -> s3_label0 [label="", arrowhead=none];"#,
            r#"s3_label0 -> s1_start [label="", lhead=cluster_s1];"#,
        ]
    );
}

state_machine! {
    pub machine Pairs(n: u8) {
        events { A, B, C, D }
        stack 1;
        initial Leaf;
        on D if *n > 0 => Other;
        on D => Other;
        state Leaf { on A => Other; on C => Outer; on B => push Other; after 1s => Outer; }
        state Other { on A => history Outer else Inner; on B => history Outer else Inner; on C => Inner; }
        state Outer {
            initial Inner;
            on A => Pick;
            on B => Pick;
            state Inner { on C => Both; on D => Both; after 1s => Outer; after 2s => Outer; }
            parallel Both { state Left { on C => Inner; on D => Inner; } state Right; }
        }
        conduit Pick { if *n == 1 => Leaf; if *n == 2 => Leaf; else => Leaf; }
    }
}

#[test]
fn rules_between_any_two_vertices_share_an_arrow() {
    insta::assert_snapshot!(format!(
        "{}\n{}",
        Pairs::DESCRIPTION.mermaid(),
        Pairs::DESCRIPTION.dot()
    ));
}

#[test]
fn the_words_on_an_arrow_through_a_border_are_plain_text() {
    state_machine! {
        machine Odd(text: String) {
            initial Outer;
            state Outer { initial Inner; state Inner { when text == "*a* $$b$$ fa:fa-c \\<" => Over; } }
            state Over { initial End; when true => Outer; state End; }
        }
    }
    assert_eq!(
        arrows(&Odd::DESCRIPTION.mermaid())[0],
        r#"state "<p>when text == #34;#42;a#42; #36;<wbr>#36;b#36;<wbr>#36; fa#58;<wbr>fa-c #92;#92;#60;#34;</p>" as s2_label0"#
    );
    assert_eq!(
        arrows(&Odd::DESCRIPTION.dot())[0],
        r#"s2_label0 [label="when text == \"*a* $$b$$ fa:fa-c \\\\<\"""#
    );
}

#[test]
fn only_the_active_states_are_marked() {
    let marks = |diagram: String| -> Vec<String> {
        let classes = diagram.lines().filter_map(|line| line.strip_prefix("  class "));
        classes.filter(|class| class.contains("active")).map(str::to_owned).collect()
    };
    let (description, score) = (Everything::DESCRIPTION, &mut Score { points: 0 });
    let mut machine = Everything::start(score);
    assert_eq!(marks(description.mermaid().to_string()), [""; 0]);
    assert_eq!(
        marks(description.mermaid().with_active(&machine).to_string()),
        ["s1 activeFrame", "s2 active", "s3 activeFrame", "s4 active"]
    );

    machine.send(EverythingEvent::Stun, score);
    let (plain, marked) =
        (description.dot().to_string(), description.dot().with_active(&machine).to_string());
    let changed = marked.lines().zip(plain.lines()).filter(|(marked, plain)| marked != plain);
    assert_eq!(
        changed.map(|(marked, _)| marked.trim()).collect::<Vec<_>>(),
        [r##"s8 [label=<Vacant>, fillcolor="#ffd866", penwidth=2];"##]
    );
}

state_machine! {
    pub machine Graph(text: String) {
        events { Go }
        initial State;
        state State {
            on Go if text == "\"<b>&amp;\\N" || text.len() < 2 => Note;
            on Go if text == "\"<b>&amp;\\N]";
        }
        state Note { on Go if { let _ = "`#1;` %% $$ *a_b*"; true } => End; }
        state End { on Go if text == "direction LR www.a" => Default; }
        state Default { on Go if text == "one
two" => Node; }
        state Node;
    }
}

#[test]
fn names_and_guards_are_plain_text_in_mermaid() {
    assert_has_lines(
        &Graph::DESCRIPTION.mermaid().to_string(),
        &[
            r#"state "State" as s1"#,
            r#"state "Note" as s2"#,
            "s1 --> s2 : on Go<br>if text == #34;#92;#34;#60;b#62;#38;amp#59;#92;#92;N#34; #124;#124; text.len() #60; 2",
            "s2 --> s3 : on Go<br>if #123; let #95; = #34;#96;#35;1#59;#96; #37;#37; #36;#36; #42;a_b#42;#34;#59; true #125;",
            "s3 --> s4 : on Go<br>if text == #34;direction#32;LR www#46;a#34;",
            "s4 --> s5 : on Go<br>if text == #34;one#92;ntwo#34;",
        ],
    );
}

#[test]
fn names_and_guards_are_plain_text_in_dot() {
    assert_has_lines(
        &Graph::DESCRIPTION.dot().to_string(),
        &[
            r#"digraph "Graph" {"#,
            r#"s1 [label=<State<br/><font point-size="10">on Go if text == "\\"&lt;b&gt;&amp;amp;\\\\N&#93;"</font>>];"#,
            "s5 [label=<Node>];",
            r#"s1 -> s2 [label="  on Go\l  if text == \"\\\"<b>&amp;amp;\\\\N\" || text.len() < 2\l"];"#,
            r#"s4 -> s5 [label="  on Go\l  if text == \"one\\ntwo\"\l"];"#,
        ],
    );
}

#[test]
fn a_generic_machine_names_what_it_mounts_without_asking_it() {
    state_machine! {
        machine Wrapper<M: statemachine::Start<(), u32, Time = u32>, const N: usize>(points: u32) {
            time u32;
            initial Running;
            state Running runs M { when *points as usize > N => Over; }
            final Over;
        }
    }
    state_machine! {
        machine Inner { time u32; initial Only; state Only; }
    }
    let running = Wrapper::<Inner, 3>::DESCRIPTION.node(WrapperState::Running);
    assert_eq!(running.mounted(), Some("M"));
    assert!(running.rules().map(Rule::trigger).eq(["when *points as usize > N"]));
}

#[test]
fn a_fragment_keeps_its_precedence_and_cfg_removes_a_rule() {
    macro_rules! negated {
        ($guard:expr) => {
            state_machine! {
                machine Negated {
                    initial Only;
                    state Only {
                        every 1s if !$guard;
                        #[cfg(any())]
                        every 2s;
                        every 3s if $guard;
                    }
                }
            }
        };
    }
    negated!(is_in!(Only) || u8::MAX.is_power_of_two());
    let guards = Negated::DESCRIPTION.node(NegatedState::Only).rules().filter_map(Rule::guard);
    assert_eq!(
        guards.collect::<Vec<_>>(),
        [
            "!(is_in!(Only) || u8::MAX.is_power_of_two())",
            "is_in!(Only) || u8::MAX.is_power_of_two()"
        ]
    );
}

#[test]
fn every_rule_branch_and_initial_has_an_id_that_leads_back_to_it() {
    let description = Everything::DESCRIPTION;
    let mut ids = std::collections::HashSet::new();
    for node in description.nodes() {
        for rule in node.initial().into_iter().chain(node.rules()) {
            assert!(ids.insert(rule.id()), "{rule:?} has the id of another");
            let (owner, found) = description.rule(rule.id()).unwrap();
            assert_eq!((owner, words(found)), (node, words(rule)));
        }
    }
    assert!(ids.len() > 10);
}
