//! `--describe`: what the guard has made of a policy.

use anstyle::AnsiColor;
use ravel_api::agents::Guard;
use ravel_report::numbers::counted;
use ravel_report::text::{self, Terminal};
use ravel_report::{PolicyAction, VERSION};
use serde_json::{Value, json};

pub fn json(guard: &mut Guard) -> Value {
    let mut outline = json!(guard.outline());
    outline["version"] = VERSION.into();
    outline["states"] = json!(guard.states());
    outline["legal"] = json!(guard.legal());
    outline
}

pub fn text(guard: &mut Guard, terminal: Terminal) -> String {
    let (legal, outline) = (guard.legal(), guard.outline());
    let action = |PolicyAction { name, parameters }: &PolicyAction| match parameters.is_empty() {
        true => name.clone(),
        false => format!("{name}({})", parameters.join(", ")),
    };
    let summary = format!("{}, with {}", outline.name, counted(outline.actions.len() as u64, "action"));
    let lists: [(_, Vec<_>); 3] = [
        ("actions", outline.actions.iter().map(action).collect()),
        ("rules", outline.rules.clone()),
        ("at first", legal.into_iter().map(|it| it.text).collect()),
    ];
    let mut lines = vec![text::headline("policy", AnsiColor::BrightGreen, &summary, terminal)];
    for (label, items) in lists {
        lines.extend(items.is_empty().then(|| text::detail(label, "none", terminal)));
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        lines.extend(labels.zip(&items).map(|(label, item)| text::detail(label, item, terminal)));
    }
    lines.join("\n") + "\n"
}
