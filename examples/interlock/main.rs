//! The explorer finds a race between the door and the valve of a washer, and then proves the mended one.

mod machine;

fn main() {
    println!("== The first draft\n{}\n", machine::explorer(false).run());

    let report = machine::explorer(true).run();
    println!("== Mended\n{report}");
    for path in report.covering_paths() {
        println!("\nA test for the real washer: {path:?}");
    }
}
