"""The checks: each is an edit to `hero.rs`, a question, and the answer that it must get."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .analyzer import CURSOR, Analyzer

SOURCE = Path(__file__).with_name("hero.rs").read_text()
WORLD = {"health", "grounded", "play"}
STATES = {"Alive", "Ground", "Air", "Paused", "Dead"}
# An event is offered with the brackets of its payload.
EVENTS = {"Jump", "Hit{}", "Pause"}
MENU_STATES = {"Closed", "Open", "Music", "Backdrop"}


@dataclass(frozen=True)
class Check:
    name: str
    # Says what is wrong, if anything is.
    run: Callable[[Analyzer], str | None]


def edited(old: str, new: str) -> str:
    if SOURCE.count(old) != 1:
        raise ValueError(f"`{old}` must occur exactly once in hero.rs")
    return SOURCE.replace(old, new)


def typed(clauses: str) -> str:
    return edited("// Type here.", clauses)


def pointing(place: str) -> str:
    return edited(place.replace(CURSOR, ""), place)


def offers(name: str, text: str, expected: set[str], *, alone: bool = True) -> Check:
    def run(analyzer: Analyzer) -> str | None:
        offered = analyzer.completions(text)
        is_right = offered == expected if alone else offered >= expected
        return None if is_right else f"expected {sorted(expected)}, got {sorted(offered)}"

    return Check(f"completes {name}", run)


def offers_context(where: str, text: str) -> Check:
    return offers(f"`cx.` {where}", text, WORLD, alone=False)


def hovers(name: str, place: str, expected: str) -> Check:
    def run(analyzer: Analyzer) -> str | None:
        shown = analyzer.hover(pointing(place))
        return None if expected in shown else f"expected `{expected}`, got {shown!r}"

    return Check(f"hover on {name}", run)


def leads(name: str, text: str, line: str, tolerated: frozenset[str] = frozenset()) -> Check:
    def run(analyzer: Analyzer) -> str | None:
        found = analyzer.definitions(text)
        return None if found - tolerated == {line} else f"expected `{line}`, got {sorted(found)}"

    return Check(f"goes to the definition from {name}", run)


def leads_to_event(name: str, place: str, line: str) -> Check:
    """The enum is listed too: its name takes the event's span, so that rustc's errors point there."""
    enums = frozenset({"pub machine Hero(cx: World) {", "pub enum Key {"})
    return leads(name, pointing(place), line, enums)


def renames(name: str, place: str, word: str) -> Check:
    def run(analyzer: Analyzer) -> str | None:
        expected = re.sub(rf"\b{word}\b", "Renamed", SOURCE).split("\n")
        renamed = analyzer.renamed(pointing(place), "Renamed").split("\n")
        wrong = [line.strip() for line, right in zip(renamed, expected) if line != right]
        return f"these lines are wrong: {wrong}" if wrong else None

    return Check(f"renames {name}", run)


def reports(name: str, text: str, expected: list[str]) -> Check:
    def run(analyzer: Analyzer) -> str | None:
        messages = analyzer.diagnostics(text)
        return None if messages == expected else f"expected {expected}, got {messages}"

    return Check(name, run)


CONTEXT_COMPLETION = [
    offers_context("in a guard", typed("on Pause if cx.$0 => Air;")),
    offers_context("in a guard, with a prefix", typed("on Pause if cx.gr$0 => Air;")),
    offers_context("in a guard that ends the line", typed("on Pause if cx.$0")),
    offers_context("in `when`", typed("when cx.$0")),
    offers_context("in `when let`", typed("when let Some(foe) = cx.$0 => Air;")),
    offers_context("in a delay", typed("after cx.$0 => Air;")),
    offers_context("in a default", edited("u8 = 0", "u8 = cx.$0")),
    offers_context("in a conduit", edited("if cx.health > 0", "if cx.$0")),
    offers_context("in an argument of a conduit", edited("Land(damage)", "Land(cx.$0)")),
    offers_context("in the value of a query", typed("bind pace() return cx.$0;")),
    offers_context("after the `for` of a `defer`", typed("defer Hit for cx.$0;")),
    offers_context("in a hook", typed("enter { cx.$0 }")),
    offers_context("in a hook, above a statement", typed('exit { cx.$0\n cx.play("step"); }')),
    offers_context("in `update`", typed("update(dt) { cx.$0 }")),
    offers_context("in an action", typed("on Pause => Air do cx.$0;")),
    offers_context("in an action's block", typed("on Pause do { cx.$0 }")),
    offers_context("in a target's field", typed("on Pause => Air { jumps: cx.$0 };")),
    offers_context("in an action with no `;`, last in its state", edited("pop;", "pop do cx.$0")),
    *(
        offers_context(
            f"in an action with no `;`, above `{clause}`", typed(f"on Pause do cx.$0\n{clause}")
        )
        for clause in [
            "on Hit => Dead;",
            "when !cx.grounded => Air;",
            "after 1.0 => Air;",
            "enter { }",
            "enter | exit { }",
            "update(dt) { }",
        ]
    ),
    offers_context("beside a mistake", typed("on Hit => Daed;\non Pause if cx.$0 => Air;")),
]

DEVICES = [
    offers_context("in `show`", edited('write!(out, "How much?")', "world.$0")),
    offers_context("in a limit", edited("0..=world.health", "0..=world.$0")),
    offers_context("in the guard of an answer", edited("answer 0", "answer 0 if world.$0")),
    offers_context(
        "in an answer with no `;`, above another",
        edited("answer 0 => Served;", "answer 0 => Served do world.$0"),
    ),
    offers("the target of an answer", edited("0 => Served", "0 => $0"), {"Offer", "Served"}),
    hovers("the value of an answer", "+= amo$0unt", "amount: u32"),
]

WAITING = [
    offers_context("in `try let`", edited("survey(land.health).await?", "land.$0")),
    offers_context("in `try`", edited("let seen = survey(land.health).await?", "land.$0")),
    offers_context("in a call in `try`", edited("survey(land.health)", "survey(land.$0)")),
    offers_context("in `awaits`", edited("survey(land.x as u32);", "land.$0;")),
    offers_context("in `awaits` with no `;`", edited("survey(land.x as u32);", "land.$0")),
    offers_context("in a call in `awaits`", edited("land.x as u32", "land.$0")),
    offers_context("in an async action", edited("land.health = seen", "land.$0")),
    hovers("what `try let` binds", "= se$0en;", "seen: u32"),
]

NAME_COMPLETION = [
    offers("a target, with a prefix", typed("on Pause => Gr$0;"), STATES),
    offers("a target, with a prefix and no `;`", typed("on Pause => Gr$0"), STATES),
    offers("a target, with no prefix", typed("on Pause => $0;"), STATES),
    offers("a target, with no prefix and no `;`", typed("on Pause => $0"), STATES),
    offers("a target above a `state`", edited("state Air", "on Jump => $0\nstate Air"), STATES),
    offers("a target after `push`", edited("push Paused", "push $0"), STATES),
    offers("a target after `history`", typed("on Pause => history $0;"), STATES),
    offers("the first of several targets", edited("=> Open", "=> ($0)"), MENU_STATES),
    offers("the last of several targets", edited("=> Open", "=> (Music, $0)"), MENU_STATES),
    offers("a target beside a `cfg`", typed("#[cfg(test)] on Hit;\non Pause => $0;"), STATES),
    offers("a state after `initial`", edited("initial Ground", "initial $0"), STATES),
    offers("a state in `on done`", typed("on done($0) => Air;"), STATES),
    offers("a second state in `is_in!`", edited("is_in!(Ground)", "is_in!(Air | Gr$0)"), STATES),
    offers("a state in `is_in!`, with a prefix", edited("is_in!(Ground)", "is_in!(Gr$0)"), STATES),
    offers("a state in `is_in!`, with no prefix", edited("is_in!(Ground)", "is_in!($0)"), STATES),
    offers("an event, with a prefix", typed("on Ju$0 => Air;"), EVENTS),
    offers("an event, with a prefix that ends the line", typed("on Ju$0"), EVENTS),
    offers("an event, with no prefix", typed("on $0 => Air;"), EVENTS),
    offers("an event, with nothing after `on`", typed("on $0"), EVENTS),
    offers("an event after `|`", typed("on Pause | $0 => Air;"), EVENTS),
    offers("an event in `raise!`, with a prefix", typed("enter { raise!(Ju$0); }"), EVENTS),
    offers("an event in `raise!`, with no prefix", typed("enter { raise!($0); }"), EVENTS),
    offers("an event of `events = Type;`", edited("on Escape", "on $0"), {"Escape", "Letter()"}),
]

HOVER = [
    hovers("a data field in a guard", "if *ju$0mps", "jumps: &u8"),
    hovers("a data field in an action", "do *ju$0mps", "jumps: &mut u8"),
    hovers("a binding of a pattern", "-= dam$0age", "damage: u32"),
]

DEFINITIONS = [
    leads("a target", pointing("=> A$0ir {"), "state Air {"),
    leads("a target of `push`", pointing("push Pau$0sed"), "state Paused {"),
    leads("a target in a conduit", pointing("else => De$0ad"), "final Dead;"),
    leads("a target, in a function's machine", pointing("=> Op$0en"), "parallel Open {"),
    leads("`initial`", pointing("initial Gro$0und"), "state Ground {"),
    leads("`is_in!`", pointing("is_in!(Gro$0und)"), "state Ground {"),
    leads_to_event("an event in a pattern", "on Ju$0mp =>", "Jump,"),
    leads_to_event("an event with a payload", "on H$0it { damage } if", "Hit { damage: u32 },"),
    leads_to_event("an event of `events = Type;`", "on Esc$0ape", "Escape,"),
    leads_to_event("an event in `raise!`", "raise!(H$0it", "Hit { damage: u32 },"),
    leads("a data field", pointing("do *ju$0mps"), "data jumps: u8 = 0;"),
]

RENAMING = [
    renames("a state", "state Gro$0und", "Ground"),
    renames("an event", "H$0it { damage: u32 }", "Hit"),
]

DIAGNOSTICS = [
    reports("a valid definition has no diagnostics", SOURCE, []),
    reports(
        "a misspelled state has one diagnostic",
        edited("push Paused", "push Pasued"),
        ["no state `Pasued`; did you mean `Paused`?"],
    ),
    reports(
        "a misspelled event has one diagnostic",
        edited("on Jump =>", "on Jmup =>"),
        ["no event `Jmup`; did you mean `Jump`?"],
    ),
]

CHECKS = (
    CONTEXT_COMPLETION
    + NAME_COMPLETION
    + HOVER
    + DEVICES
    + WAITING
    + DEFINITIONS
    + RENAMING
    + DIAGNOSTICS
)
