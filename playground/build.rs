//! Renders the lessons' Markdown ahead of time, so that the page needs no parser for it.

use std::path::Path;
use std::{env, fs};

use ravel_tutorial::{LESSONS, html};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pages: Vec<_> = LESSONS.iter().map(|lesson| [lesson.text, lesson.task, lesson.hint].map(html)).collect();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("lessons.rs"), format!("&{pages:?}"))?;
    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        // wasm-bindgen reads this section, which stripping would remove.
        println!("cargo::rustc-link-arg=--keep-section=target_features");
        // `bundle.js` has the functions sorted by name, and the names dropped.
        println!("cargo::rustc-link-arg=--keep-section=name");
    }
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}
