//! Small parts that several views use.

use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement, KeyboardEvent, MouseEvent, PointerEvent};

use crate::app::App;
use crate::js;

#[derive(Clone, Copy)]
pub enum Icon {
    Alert,
    Back,
    Book,
    Check,
    Close,
    Copy,
    Coverage,
    Dice,
    Download,
    Folder,
    Forward,
    Grid,
    Link,
    Pencil,
    Play,
    Plus,
    Restart,
    Seal,
    Sliders,
    Stop,
    Theme,
    Trash,
    Turnstile,
}

pub fn icon(icon: Icon) -> AnyView {
    let outline = match icon {
        Icon::Alert => "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 5v3.5M8 11v.01",
        Icon::Back => "M10 3.5 5.5 8l4.5 4.5",
        Icon::Book => "M8 4.2C6.5 3 4 2.8 2 3.2v9.3c2-.4 4.5-.2 6 1 1.5-1.2 4-1.4 6-1V3.2c-2-.4-4.5-.2-6 1v9.3",
        Icon::Check => "m3 8.5 3.2 3.2L13 4.5",
        Icon::Close => "m4 4 8 8M12 4l-8 8",
        Icon::Copy => "M5.5 5.5h8v8h-8zM10.5 2.5h-8v8",
        Icon::Coverage => "M2.5 4h11M2.5 8h5M2.5 12h8",
        Icon::Dice => {
            "M4 2.5h8A1.5 1.5 0 0 1 13.5 4v8a1.5 1.5 0 0 1-1.5 1.5H4A1.5 1.5 0 0 1 2.5 12V4A1.5 1.5 0 0 1 4 2.5M5.5 5.5v.01M8 8v.01M10.5 10.5v.01"
        }
        Icon::Download => "M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10",
        Icon::Folder => "M2 3.5h4.2L7.7 5.2H14v7.3H2z",
        Icon::Forward => "M6 3.5 10.5 8 6 12.5",
        Icon::Grid => "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5h4v4h-4z",
        Icon::Link => "M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1",
        Icon::Pencil => "m2.5 13.5.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6z",
        Icon::Play => "M4.5 3v10L13 8z",
        Icon::Plus => "M8 3v10M3 8h10",
        Icon::Restart => "M2.8 6.5A5.4 5.4 0 1 1 3 10M2.5 3v3.5H6",
        Icon::Seal => "M8 1.8 13 3.6V8c0 3-2.2 5.1-5 6.2C5.2 13.1 3 11 3 8V3.6zM5.8 7.9l1.6 1.6 2.9-3.2",
        Icon::Sliders => "M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3v4M5.5 9v4",
        Icon::Stop => "M4 4h8v8H4z",
        Icon::Theme => "M13.3 9.6A5.7 5.7 0 0 1 6.4 2.7a5.7 5.7 0 1 0 6.9 6.9",
        Icon::Trash => "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
        Icon::Turnstile => "M3.5 3v10M3.5 8H13",
    };
    view! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=outline /></svg> }.into_any()
}

pub fn icon_button(picture: Icon, label: impl Into<String>, act: impl Fn() + 'static) -> AnyView {
    fn make(picture: Icon, label: String, act: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" class="quiet square" aria-label=label.clone() title=label on:click=move |_| act()>
                {icon(picture)}
            </button>
        }
        .into_any()
    }
    make(picture, label.into(), Box::new(act))
}

/// Where there is no room, the text is left for screen readers.
pub fn button(class: &'static str, picture: Icon, text: &'static str, act: impl Fn() + 'static) -> AnyView {
    fn make(class: &'static str, picture: Icon, text: &'static str, act: Box<dyn Fn()>) -> AnyView {
        view! {
            <button type="button" class=class on:click=move |_| act()>{icon(picture)} <span class="label">{text}</span></button>
        }
        .into_any()
    }
    make(class, picture, text, Box::new(act))
}

/// A message of the engine's, which quotes code in backticks.
pub fn prose(text: &str) -> AnyView {
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    text.split('`').enumerate().map(part).collect_view().into_any()
}

/// What a view says when it has nothing to show.
pub fn placeholder(title: &'static str, text: impl Into<String>) -> AnyView {
    view! { <div class="placeholder"><h2>{title}</h2><p>{prose(&text.into())}</p></div> }.into_any()
}

/// A hidden input, and the button that stands for it.
pub fn file_picker(app: App, class: &'static str, text: &'static str, add: bool) -> AnyView {
    let input = NodeRef::<html::Input>::new();
    let picked = move |_| {
        let Some(input) = input.get_untracked() else { return };
        crate::picking::open_files(app, input.files(), add);
        input.set_value("");
        close_dialog();
    };
    view! {
        {button(class, Icon::Folder, text, move || input.get_untracked().iter().for_each(|input| input.click()))}
        <input type="file" multiple hidden node_ref=input on:change=picked />
    }
    .into_any()
}

pub fn tab_keys(event: KeyboardEvent) {
    let tab = event_target::<Element>(&event);
    let Some(list) = tab.parent_element() else { return };
    let next = match &*event.key() {
        "ArrowRight" => tab.next_element_sibling().or(list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or(list.last_element_child()),
        "Home" => list.first_element_child(),
        "End" => list.last_element_child(),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        event.prevent_default();
        next.click();
        let _ = next.focus();
    }
}

/// Closing it this way gives the focus back to where it was.
pub fn close_dialog() {
    js::by_id::<HtmlDialogElement>("dialog").inspect(|dialog| dialog.close());
}

#[component]
pub fn Modal(app: App, title: &'static str, class: &'static str, children: Children) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    dialog.on_load(|dialog| drop(dialog.show_modal()));
    // Only the backdrop belongs to the dialog element itself.
    let outside = |event: MouseEvent| {
        if event.target() == event.current_target() {
            close_dialog();
        }
    };
    view! {
        <dialog id="dialog" class=class aria-label=title node_ref=dialog on:close=move |_| app.dialog.set(None) on:mousedown=outside>
            <div class="dialog-head"><h2>{title}</h2> {icon_button(Icon::Close, "Close", close_dialog)}</div>
            <div class="dialog-body">{children()}</div>
        </dialog>
    }
}

/// `share` is the width of what lies before it, in percent.
#[component]
pub fn Divider(share: RwSignal<f64>) -> impl IntoView {
    let set = move |to: f64| share.set(to.clamp(25.0, 75.0));
    let drag = move |event: PointerEvent| {
        let divider = event_target::<Element>(&event);
        if let Some(panes) = divider.parent_element().filter(|_| divider.has_pointer_capture(event.pointer_id())) {
            let area = panes.get_bounding_client_rect();
            set(100.0 * (f64::from(event.client_x()) - area.left()) / area.width());
        }
    };
    let nudge = move |event: KeyboardEvent| match &*event.key() {
        "ArrowLeft" => set(share.get_untracked() - 5.0),
        "ArrowRight" => set(share.get_untracked() + 5.0),
        _ => {}
    };
    view! {
        <div
            class="divider"
            role="separator"
            tabindex="0"
            aria-label="Width of the editor"
            aria-orientation="vertical"
            aria-valuenow=move || share.get() as u32
            on:pointerdown=|event| {
                event.prevent_default();
                let _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
            }
            on:pointermove=drag
            on:keydown=nudge
        />
    }
}
