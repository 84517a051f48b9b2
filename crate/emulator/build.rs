fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|architecture| architecture == "wasm32") {
        // The translator adds a function to the table. Every program that embeds it needs this flag.
        println!("cargo::rustc-link-arg=--growable-table");
    }
}
