//! Folds the decisions of a stage into one conclusion, by rule.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::class::Class;
use crate::entry::Kind;
use crate::ledger::Ledger;

pub const DEFAULT_STAGE: &str = "adjudication";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Changed,
    Indeterminate,
    Maintained,
    NoEvidence,
}

impl Conclusion {
    pub(crate) fn of(classes: impl Iterator<Item = Class>) -> Self {
        classes.fold(Self::NoEvidence, |so_far, class| match (so_far, class) {
            (Self::Changed, _) | (_, Class::Overturn) => Self::Changed,
            (Self::Indeterminate, _) | (_, Class::Unclassified) => Self::Indeterminate,
            _ => Self::Maintained,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Indeterminate => "indeterminate",
            Self::Maintained => "maintained",
            Self::NoEvidence => "no evidence",
        }
    }

    /// That of the checker's verdict with the same meaning.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Maintained => 0,
            Self::Changed => 1,
            Self::Indeterminate | Self::NoEvidence => 3,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Ruling {
    pub id: String,
    pub author: String,
    pub class: Class,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Aggregate {
    pub stage: String,
    pub total: usize,
    pub conclusion: Conclusion,
    pub overturn: Vec<String>,
    pub conditional: Vec<String>,
    pub reject: Vec<String>,
    pub maintain: Vec<String>,
    pub unclassified: Vec<String>,
    pub records: Vec<Ruling>,
}

impl Ledger {
    pub fn aggregate(&self, stage: &str) -> Aggregate {
        let records: Vec<_> = (self.active())
            .filter(|entry| entry.kind() == Kind::Decision && entry.meta_str("stage").as_deref() == Some(stage))
            .map(|it| Ruling { id: it.id().into(), author: it.author(), class: it.class(), text: it.text() })
            .collect();
        let ids = |class| records.iter().filter(|it| it.class == class).map(|it| it.id.clone()).collect();
        Aggregate {
            stage: stage.into(),
            total: records.len(),
            conclusion: Conclusion::of(records.iter().map(|ruling| ruling.class)),
            overturn: ids(Class::Overturn),
            conditional: ids(Class::Conditional),
            reject: ids(Class::Reject),
            maintain: ids(Class::Maintain),
            unclassified: ids(Class::Unclassified),
            records,
        }
    }
}
