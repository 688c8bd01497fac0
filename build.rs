fn main() {
    // `new` embeds the examples, and the compiler cannot see a file that is added to them.
    println!("cargo::rerun-if-changed=examples");
}
