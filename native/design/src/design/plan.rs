//! From a request to an approved plan: questions, hazards and ir.json.

use ravel_api::agents::{read_topology, scaffold};
use ravel_machine::console;
use ravel_report::{Resource, Topology};
use ravel_workspace::GUIDE;
use serde::Deserialize;
use serde_json::Value;

use super::dialogue::{self, Answer};
use crate::rules::DIRECTIVES;
use crate::session::{Prompt, Session, bullets};
use crate::{Fallible, reply};

const QUESTIONS: usize = 5;

/// The request, and what has been settled about it since.
pub struct Brief {
    pub request: String,
    pub answers: Vec<String>,
    pub assumptions: Vec<String>,
}

#[derive(Deserialize)]
struct Questions {
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    assumption: String,
}

#[derive(Deserialize)]
pub struct Plan {
    hazards: Vec<Hazard>,
    pub ir: Value,
    plan: String,
    /// Fixed before any process is written, so that it cannot be cut to fit them.
    pub checklist: Vec<String>,
    #[serde(skip)]
    pub topology: Topology,
}

#[derive(Deserialize)]
struct Hazard {
    hazard: String,
    control: String,
}

impl Brief {
    pub fn add_to(&self, prompt: Prompt) -> Prompt {
        let prompt = prompt.quote("The request", &self.request);
        prompt
            .section("What the user has added", &bullets(&self.answers))
            .section("Assumptions", &bullets(&self.assumptions))
    }

    /// With `yes` the model is still asked, since its answers are the assumptions to record.
    pub fn clarify(&mut self, session: &Session, yes: bool) -> Fallible<()> {
        console::print(&format!("asking {} what the request leaves open", session.label()));
        let prompt = self.add_to(Prompt::default()).text(include_str!("../prompts/questions.md"));
        let Questions { questions } = session.ask_for("questions", &prompt, reply::json)?;
        for Question { question, assumption } in questions.into_iter().take(QUESTIONS) {
            let answer =
                if yes { String::new() } else { dialogue::ask(&format!("\n{question}\n[Enter: {assumption}]"))? };
            if answer.is_empty() {
                self.assumptions.push(format!("{question} {assumption}"));
            } else {
                self.answers.push(format!("{question} {answer}"));
            }
        }
        Ok(())
    }

    /// `None` if the user turns the plan down.
    pub fn plan(&mut self, session: &Session, yes: bool) -> Fallible<Option<Plan>> {
        let mut last = String::new();
        loop {
            console::print(&format!("asking {} for a plan", session.label()));
            let prompt =
                self.add_to(Prompt::default().text(GUIDE)).section("Your last plan, which is to change", &last);
            let plan = session.ask_for("plan", &prompt.text(include_str!("../prompts/plan.md")), Plan::read)?;
            if yes {
                return Ok(Some(plan));
            }
            last = plan.text();
            match dialogue::approve(&format!("\n{last}\nGo ahead? Answer yes or no, or say what to change."))? {
                Answer::Yes => return Ok(Some(plan)),
                Answer::No => return Ok(None),
                Answer::Other(change) => self.answers.push(change),
            }
        }
    }

    /// The text of plan.md.
    pub fn record(&self, plan: &Plan) -> String {
        let lists = [("Answers", &self.answers), ("Assumptions", &self.assumptions)];
        let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        plan.text() + &lists.map(|(title, list)| format!("\n## {title}\n\n{}", bullets(list))).collect::<String>()
    }
}

pub fn topology(ir: &Value) -> Result<Topology, String> {
    let invalid = |errors: Vec<String>| format!("ir.json is invalid: {}", errors.join("; "));
    let topology = read_topology(ir.to_string().as_bytes()).map_err(invalid)?;
    // Its ids and labels are written into the spec.
    let spec = scaffold(&topology, 0, 0).spec;
    match DIRECTIVES.iter().find(|&word| spec.contains(word)) {
        Some(word) => Err(invalid(vec![format!("no id or label may contain `{word}`")])),
        None => Ok(topology),
    }
}

impl Plan {
    fn read(reply: &str) -> Result<Plan, String> {
        let plan: Plan = reply::json(reply)?;
        if plan.plan.trim().is_empty() || plan.checklist.iter().all(|item| item.trim().is_empty()) {
            return Err("`plan` and `checklist` may not be empty".into());
        }
        Ok(Plan { topology: topology(&plan.ir)?, ..plan })
    }

    /// The parts are told from ir.json itself, so what is approved is what is built.
    pub fn text(&self) -> String {
        let hazards = bullets(self.hazards.iter().map(|it| format!("{} Control: {}", it.hazard, it.control)));
        let checklist: String =
            (1..).zip(&self.checklist).map(|(number, item)| format!("{number}. {item}\n")).collect();
        let (plan, parts) = (self.plan.trim(), bullets(parts(&self.topology)));
        format!("## Plan\n\n{plan}\n\n## Parts\n\n{parts}\n## Hazards\n\n{hazards}\n## Checklist\n\n{checklist}")
    }
}

fn resource(resource: &Resource) -> String {
    match resource.units {
        None => format!("the lock {}, which one agent holds at a time", resource.id),
        Some(units) => format!("the counter {}, which starts at {units}", resource.id),
    }
}

fn parts(topology: &Topology) -> Vec<String> {
    let agents = topology.agents.iter().map(|agent| format!("the agent {}", agent.id));
    let channels = topology.channels.iter().map(|it| {
        format!(
            "the channel {} from {} to {}, for {}",
            it.id,
            it.from.join(" or "),
            it.to.join(" or "),
            it.labels.join(", ")
        )
    });
    agents.chain(topology.resources.iter().map(resource)).chain(channels).collect()
}

/// What `new` adds or changes, or else what it lacks. Dropping a lock ends its deadlocks, and its protection too.
pub fn revision(old: &Topology, new: &Topology) -> Result<Vec<String>, Vec<String>> {
    let covers = |new: &[String], old: &[String]| old.iter().all(|item| new.contains(item));
    let mut lost = old.clone();
    lost.agents.retain(|old| new.agents.iter().all(|new| new.id != old.id));
    lost.resources.retain(|old| !new.resources.contains(old));
    lost.channels.retain(|old| {
        let mut namesakes = new.channels.iter().filter(|new| new.id == old.id);
        !namesakes
            .any(|new| covers(&new.from, &old.from) && covers(&new.to, &old.to) && covers(&new.labels, &old.labels))
    });
    let (lost, known) = (parts(&lost), parts(old));
    if lost.is_empty() {
        Ok(parts(new).into_iter().filter(|part| !known.contains(part)).collect())
    } else {
        Err(lost.into_iter().map(|part| format!("the new ir.json drops or alters {part}")).collect())
    }
}
