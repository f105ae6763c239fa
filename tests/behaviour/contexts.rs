use std::fmt::{Display, Write};

use statemachine::{Machine, Receive, state_machine};

#[test]
fn a_context_may_borrow_with_several_lifetimes() {
    struct Frame<'a, 'b> {
        total: &'a mut u32,
        step: &'b u32,
    }
    state_machine! {
        machine Counter(cx: Frame<'_, '_>) {
            initial Counting;
            state Counting { update(_) { *cx.total += cx.step; } }
        }
    }
    fn tick_any<M: for<'a, 'b> Machine<Frame<'a, 'b>, Time = f32>>(
        machine: &mut M,
        total: &mut u32,
    ) {
        machine.tick(1.0, &mut Frame { total, step: &10 });
    }
    let mut total = 0;
    let mut counter = Counter::start(&mut Frame { total: &mut total, step: &1 });
    counter.tick(1.0, &mut Frame { total: &mut total, step: &2 });
    tick_any(&mut counter, &mut total);
    assert_eq!(total, 12);
}

#[test]
fn a_context_may_be_a_trait_object() {
    state_machine! {
        machine Greeter(out: dyn Write) {
            events { Greet }
            initial Ready;
            state Ready { on Greet do out.write_str("hi").unwrap(); }
        }
    }
    struct Borrowing<'a>(&'a mut String);
    impl Write for Borrowing<'_> {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.write_str(&text.to_uppercase())
        }
    }
    let mut text = String::new();
    let mut greeter = Greeter::start(&mut text);
    greeter.send(GreeterEvent::Greet, &mut text);
    greeter.send(GreeterEvent::Greet, &mut Borrowing(&mut text));
    assert_eq!(text, "hiHI");
}

#[test]
fn each_type_takes_only_the_parameters_that_it_mentions() {
    state_machine! {
        #[derive(Clone, Debug, PartialEq)]
        machine Printer<'e, W: Write + ?Sized, T, const N: usize>(out: W) where T: Display + Copy {
            events { Say(&'e str), Load(T) }
            initial Empty;
            on Say(text) do write!(out, "{text}").unwrap();
            state Empty { on Load(item) => Loaded { items: [item; N] }; }
            state Loaded { data items: [T; N]; enter { write!(out, "{}x{N}", items[0]).unwrap(); } }
        }
    }
    let mut text = String::new();
    let mut printer: Printer<u8, 3> = Printer::start(&mut text);
    printer.send(PrinterEvent::Say(&String::from("a:")), &mut text);
    Receive::send(&mut printer, PrinterEvent::<u8>::Load(7), &mut text as &mut dyn Write);
    assert_eq!(text, "a:7x3");
    assert_eq!(printer.data::<PrinterLoadedData<u8, 3>>().unwrap().items, [7; 3]);
}

#[test]
fn a_lifetime_is_part_of_the_machine_if_events_are_kept_or_data_has_it() {
    state_machine! {
        machine Inbox<'m>(seen: Vec<&'m str>) {
            events { Mail(&'m str), Open }
            data owner: &'m str;
            initial Shut;
            state Shut { defer Mail; on Open => Reading do seen.push(owner); }
            state Reading { on Mail(text) do seen.push(text); }
        }
    }
    let (owner, mail, mut seen) = (String::from("me"), String::from("hello"), Vec::new());
    let mut inbox: Inbox<'_> = Inbox::start(&owner, &mut seen);
    inbox.send(InboxEvent::Mail(&mail), &mut seen);
    inbox.send(InboxEvent::Open, &mut seen);
    assert_eq!(inbox.leaves().count(), 1);
    assert_eq!(seen, ["me", "hello"]);
}

#[test]
fn data_may_have_a_type_that_the_context_chooses() {
    state_machine! {
        machine Peek<I: Iterator<Item = T>, T: Display, F>(source: (I, F)) where F: FnMut(String) {
            initial Empty;
            state Empty { when true => Full { item: source.0.next().unwrap() }; }
            state Full { data item: I::Item; enter { source.1(item.to_string()); } }
        }
    }
    let mut seen = String::new();
    let mut source = (4..9, |text| seen = text);
    Peek::start(&mut source).tick(1.0, &mut source);
    assert_eq!(seen, "4");
}
