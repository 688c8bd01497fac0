fn main() {
    // The pages are embedded, and the compiler cannot see a file that is added to them.
    println!("cargo::rerun-if-changed=pages");
    println!("cargo::rerun-if-changed=../../clients/javascript/src");
}
