//! What the page says beside the work: passing notices, that changes are not saved, and that files can be dropped.

use leptos::ev;
use leptos::prelude::*;
use web_sys::DragEvent;

use super::widgets::{Icon, close_dialog, icon, icon_button};
use crate::app::App;
use crate::picking;

/// It cannot be dismissed, since it stays true.
#[component]
pub fn Unsaved(app: App) -> impl IntoView {
    view! {
        <p class="unsaved" role="alert" hidden=move || !app.unsaved.get()>
            "Not saved: this browser has no room, or does not allow it. Your changes last as long as this tab. Download them, or use Share."
        </p>
    }
}

#[component]
pub fn Notices(app: App) -> impl IntoView {
    let notice = move || {
        let notice = app.notice.get()?;
        let undo = notice.undo.map(|before| {
            let undo = move |_| app.change(|work| *work = before.clone());
            view! { <button on:click=undo>"Undo"</button> }
        });
        Some(view! {
            <div class="notice" class:failure=notice.failure>
                {notice.failure.then(|| icon(Icon::Alert))}
                <p>{notice.text}</p>
                {undo}
                {icon_button(Icon::Close, "Dismiss", move || app.notice.set(None))}
            </div>
        })
    };
    view! { <div class="notices" role="alert">{notice}</div> }
}

#[component]
pub fn DropZone(app: App) -> impl IntoView {
    let dragging = RwSignal::new(false);
    let has_files = |event: &DragEvent| event.data_transfer().is_some_and(|it| it.types().includes(&"Files".into(), 0));
    window_event_listener(ev::dragenter, move |event| {
        dragging.set(has_files(&event));
        // It would lie over the zone.
        if has_files(&event) {
            close_dialog();
        }
    });
    let drop = move |event: DragEvent| {
        event.prevent_default();
        dragging.set(false);
        picking::open_files(app, event.data_transfer().and_then(|it| it.files()), false);
    };
    view! {
        <div
            class="drop-zone"
            hidden=move || !dragging.get()
            on:dragover=|event| event.prevent_default()
            on:dragleave=move |_| dragging.set(false)
            on:drop=drop
        >
            <p>"Drop a spec, a design, a net, a ledger or a certificate to open it"</p>
        </div>
    }
}
