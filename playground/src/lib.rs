//! The playground. It knows the engine only through the npm package, whose elements are its editor and trace player.

#![cfg(target_arch = "wasm32")]

mod app;
mod checking;
mod files;
mod js;
mod opening;
mod picking;
mod store;
mod views;

#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    leptos::mount::mount_to_body(views::Page);
}
