//! What agents hand each other by reference. The spec sees only labels.

use serde_json::{Value as Json, json};

const ITEM_BYTES: usize = 1 << 20;
/// For each agent, so that none can use up another's room.
const SHARE_BYTES: usize = 64 << 20;
/// What an item costs at least, which bounds their number.
const LEAST_BYTES: usize = 1 << 10;

#[derive(Default)]
pub struct Store {
    items: Vec<Item>,
}

struct Item {
    sender: String,
    content_type: String,
    content: String,
}

impl Store {
    /// `used` is what the sender has stored so far.
    pub fn post(&mut self, sender: &str, used: &mut usize, content_type: &str, content: &str) -> Result<Json, String> {
        if content.len() > ITEM_BYTES {
            return Err("Content may have at most 1 MiB. Write it to a file, and post the file's name.".into());
        }
        let total = *used + content.len().max(LEAST_BYTES);
        if total > SHARE_BYTES {
            return Err("An agent may post at most 64 MiB in a run. Write to a file instead.".into());
        }
        *used = total;
        self.items.push(Item { sender: sender.into(), content_type: content_type.into(), content: content.into() });
        Ok(json!({ "status": "ok", "ref": format!("cs_{}", self.items.len()), "content_type": content_type }))
    }

    pub fn has(&self, reference: &str) -> bool {
        self.item(reference).is_some()
    }

    pub fn get(&self, reference: &str) -> Json {
        match self.item(reference) {
            Some(Item { sender, content_type, content }) => json!({
                "status": "ok", "ref": reference, "sender": sender, "content_type": content_type, "content": content,
            }),
            None => json!({ "status": "not_found", "ref": reference }),
        }
    }

    fn item(&self, reference: &str) -> Option<&Item> {
        let number: usize = reference.strip_prefix("cs_")?.parse().ok()?;
        self.items.get(number.checked_sub(1)?).filter(|_| reference == format!("cs_{number}"))
    }
}
