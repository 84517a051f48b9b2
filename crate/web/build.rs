fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        // The parser and the compilers recurse over nested source; the default stack is 1 MB.
        println!("cargo::rustc-link-arg=-zstack-size={}", 8 << 20);
        // Translated x86 joins the function table at run time.
        println!("cargo::rustc-link-arg=--growable-table");
    }
}
