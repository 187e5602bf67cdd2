use ravel_report::{Report, Stats, Verdict};
use ravel_tutorial::{LESSONS, Lesson};

use crate::{Files, assert_narrow, check};

fn owned(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

fn grade(lesson: &Lesson, files: &Files) -> Result<&'static str, String> {
    let reports: Vec<_> = lesson.trials(files).iter().map(|trial| check(&trial.spec, &trial.files)).collect();
    lesson.grade(&reports)
}

/// A learner's work, as edits to the starter or to the solution.
#[derive(Clone)]
struct Attempt(&'static Lesson, Files);

fn lesson(name: &str) -> &'static Lesson {
    LESSONS.iter().find(|lesson| lesson.name == name).unwrap()
}

fn starter(name: &str) -> Attempt {
    Attempt(lesson(name), owned(lesson(name).files))
}

fn solution(name: &str) -> Attempt {
    Attempt(lesson(name), owned(lesson(name).solution))
}

impl Attempt {
    #[track_caller]
    fn with(mut self, old: &str, new: &str) -> Self {
        let spec = self.1.get_mut(self.0.files[0].0).unwrap();
        assert_eq!(spec.matches(old).count(), 1, "{old}");
        *spec = spec.replace(old, new);
        self
    }

    #[track_caller]
    fn fails(self, complaint: &str) {
        let grade = grade(self.0, &self.1);
        assert!(grade.as_ref().is_err_and(|text| text.contains(complaint)), "{}: {grade:?}", self.0.name);
    }

    #[track_caller]
    fn passes(self) {
        assert_eq!(grade(self.0, &self.1).err(), None, "{}", self.0.name);
    }
}

#[test]
fn every_starter_fails_and_every_solution_passes() {
    let complaints = [
        "leads on from light = \"yellow\"",
        "can still reach cars = 4",
        "lose a request",
        "cannot return",
        "between their read and their write",
        "still a deadlock",
        "stay with the client",
        "run twice",
        "not inductive",
    ];
    assert_eq!(LESSONS.len(), complaints.len());
    for (lesson, complaint) in LESSONS.iter().zip(complaints) {
        starter(lesson.name).fails(complaint);
        solution(lesson.name).passes();
    }
}

#[test]
fn the_learners_own_check_says_what_the_text_promises() {
    for lesson in LESSONS {
        let [before, after] = [lesson.files, lesson.solution].map(|files| check(files[0].0, &owned(files)));
        let expected = match lesson.name {
            "choice" => (Verdict::Holds, Verdict::Violated),
            "induction" => (Verdict::Holds, Verdict::Holds),
            _ => (Verdict::Violated, Verdict::Holds),
        };
        assert_eq!((before.verdict, after.verdict), expected, "{}", lesson.name);
        assert_eq!(after.diagnostics, [], "{}", lesson.name);
    }
}

#[test]
fn lessons_are_short() {
    for lesson in LESSONS {
        assert!(lesson.text.split_whitespace().count() <= 200, "{}", lesson.name);
        assert_narrow(&owned(lesson.files));
        assert_narrow(&owned(lesson.solution));
    }
}

#[test]
fn no_configuration_or_grader_of_the_learners_counts() {
    for lesson in LESSONS {
        let mut files = owned(lesson.files);
        for name in [lesson.files[1].0, "Grader.cfg"] {
            files.insert(name.into(), "CHECK_DEADLOCK FALSE".into());
        }
        files.insert("Grader.tla".into(), "---- MODULE Grader ----\n====".into());
        assert_eq!(grade(lesson, &files), grade(lesson, &owned(lesson.files)));
    }
}

#[test]
fn a_spec_that_does_nothing_fails() {
    for lesson in LESSONS.iter().filter(|lesson| lesson.name != "pluscal") {
        solution(lesson.name).with("Next == ", "Next == FALSE\nUnused == ").fails("");
        solution(lesson.name).with("Init == ", "Init == FALSE\nUnused == ").fails("No state satisfies Init");
    }
    solution("pluscal").with("while queue # <<>>", "while FALSE").fails("may never run");
}

#[test]
fn errors_and_missing_reports_are_no_pass() {
    solution("steps").with("\\/ Stop", "\\/ Stpo").fails("line 10 of Light.tla");
    solution("invariants").with("Sensible ==", "Other ==").fails("Sensible");
    solution("steps").with("Init ==", "ASSUME FALSE\nInit ==").fails("assumption");
    Attempt(&LESSONS[0], Files::new()).fails("Light");
    assert!(LESSONS[0].grade(&[]).is_err());
    assert!(LESSONS[0].grade(&[Report::unknown("time is up", Stats::default())]).unwrap_err().contains("time is up"));
}

#[test]
fn steps() {
    starter("steps").with("Go \\/ Slow", "Go \\/ Slow \\/ UNCHANGED light").fails("stuck");
    starter("steps").with("Go \\/ Slow", "Go \\/ Slow \\/ light' = \"red\"").fails("\"green\" to light = \"red\"");
    solution("steps").with("Init == light = \"red\"", "Init == light = \"green\"").fails("Leave Init");
}

#[test]
fn invariants() {
    let half = starter("invariants").with("/\\ cars <= Spaces", "/\\ cars < Spaces");
    half.clone().fails("too little: it is true when cars = -");
    half.with("== cars <= Spaces", "== cars <= Spaces /\\ cars > -1").fails("second bug: cars = -1");
    starter("invariants").with("Spaces == 3", "Spaces == 4").fails("cars = 4");
    solution("invariants").with("cars \\in 0..Spaces", "TRUE").fails("too little");
    solution("invariants").with("0..Spaces", "1..Spaces").fails("too much");
    solution("invariants").with("cars < Spaces", "cars < 2").fails("no car can enter");
    solution("invariants").with("cars > 0", "cars > 1").fails("No car can leave");
}

#[test]
fn choice() {
    starter("choice").with("charges <= 1", "FALSE").fails("Leave ChargedOnce");
    starter("choice").with("charges + 1", "charges + 2").fails("must stay");
    solution("choice").with("wire # \"empty\"", "wire = \"request\"").fails("a receipt cannot");
    solution("choice")
        .with("Confirm \\/ Lose", "Confirm \\/ Lose \\/ (wire' = wire /\\ paid' = paid /\\ charges' = 1)")
        .fails("only empties");
    solution("choice").with("charges <= 1", "TRUE").fails("Leave ChargedOnce");
    solution("choice").with(" \\/ Confirm", "").fails("must stay");
    solution("choice").with("wire # \"empty\"", "TRUE").passes();
}

#[test]
fn data() {
    let claim = "\\A r, s \\in Readers : r # s => has[r] \\cap has[s] = {}";
    solution("data").with(claim, "TRUE").fails("too little");
    solution("data").with("r # s => ", "").fails("too much");
    solution("data").with("/\\ b \\in has[r]", "").fails("needs a guard");
    solution("data").with("has[r] \\ {b}", "{}").fails("cannot return");
    solution("data")
        .with(claim, "\\A b \\in Books : \\E r \\in Readers : \\A s \\in Readers \\ {r} : b \\notin has[s]")
        .passes();
}

#[test]
fn races() {
    starter("races").with("AllDone => counter = Cardinality(Threads)", "TRUE").fails("at once");
    starter("races").with("seen[t] + 1", "counter + 1").fails("at once");
    solution("races").with("locked' = FALSE", "locked' = TRUE").fails("stuck");
    solution("races").with("seen[t] + 1", "Cardinality(Threads)").fails("seen[t] + 1");
    solution("races").with("UNCHANGED counter", "UNCHANGED <<counter, locked>>").fails("stuck");
    solution("races")
        .with("![t] = \"write\"", "![t] = \"done\"")
        .with("locked' = TRUE", "locked' = FALSE")
        .fails("count is wrong");
    let lock = "Lock(t) == pc[t] = \"lock\" /\\ ~locked /\\ locked' = TRUE /\\ pc' = [pc EXCEPT ![t] = \"read\"]";
    starter("races")
        .with("|-> \"read\"", "|-> \"lock\"")
        .with("UNCHANGED <<seen, locked>>", "UNCHANGED seen /\\ locked' = FALSE")
        .with(
            "Next == \\E t \\in Threads :",
            &format!("{lock} /\\ UNCHANGED <<counter, seen>>\nNext == \\E t \\in Threads : Lock(t) \\/"),
        )
        .passes();
}

#[test]
fn deadlock() {
    let next = "Next == \\E j \\in Names :";
    starter("deadlock").with(next, "Next == \\E j \\in Names : UNCHANGED held \\/").fails("still a deadlock");
    starter("deadlock").with(next, "Next == \\E j \\in Names \\ {\"sync\"} :").fails("sync job never");
    starter("deadlock").with("\"network\", \"cache\"", "\"network\", \"tape\"").fails("its own two locks");
    starter("deadlock").with("lock \\notin held[other]", "TRUE").fails("same lock");
    starter("deadlock").with("== held[j] = {} /\\", "== (\\A k \\in Names : held[k] = {}) /\\").fails("side by side");
    starter("deadlock").with("\"cache\", \"disk\"", "\"disk\", \"cache\"").passes();
}

#[test]
fn liveness() {
    let strong = "SF_vars(Store)";
    starter("liveness").with("<>(file = \"server\")", "TRUE").fails("stay with the client");
    solution("liveness").with(strong, "WF_vars(Store)").fails("Store may still never happen");
    solution("liveness").with(strong, "WF_vars(Next)").with(" \\/ Drop", "").fails("Leave the actions");
    solution("liveness").with(strong, "<>(file = \"server\")").fails("assumes too much");
    solution("liveness").with(strong, "WF_vars(Store) /\\ <>[][~Drop]_vars").fails("assumes too much");
    solution("liveness").with("WF_vars(Send)", "WF_vars(Next)").passes();
}

#[test]
fn pluscal() {
    starter("pluscal").with("i # j => done[i] # done[j]", "TRUE").fails("run twice");
    starter("pluscal").with("<<\"a\", \"b\", \"c\">>", "<<>>").fails("same three jobs");
    starter("pluscal").with("Run:", "").fails("run twice");
    solution("pluscal").with("Run:", "").fails("side by side");
    solution("pluscal").with("done := Append(done, job)", "skip").fails("may never run");
}

#[test]
fn induction() {
    let added = ["posted = {} \\/ inside = {}", "\\A g, h \\in posted : g = h", "free => posted = {} /\\ inside = {}"];
    for conjunct in added {
        solution("induction").with(conjunct, "TRUE").fails("not inductive");
    }
    starter("induction").with("/\\ Alone", "").fails("has to imply Alone");
    starter("induction").with("\\A g, h \\in inside : g = h", "TRUE").fails("has to imply Alone");
    starter("induction").with("/\\ Alone", "/\\ FALSE").fails("too much");
    starter("induction").with("/\\ Alone", "/\\ Alone /\\ posted = {}").fails("too much");
    // A guard that makes Alone inductive changes the design, and proves nothing about the one that was given.
    starter("induction").with("/\\ g \\in posted", "/\\ inside = {} /\\ g \\in posted").fails("not inductive");
    solution("induction").with("free' = FALSE", "free' = TRUE").fails("Leave the actions");
    let one_place = "/\\ \\E g \\in Guests : <<free, posted, inside>> \\in
                       {<<TRUE, {}, {}>>, <<FALSE, {g}, {}>>, <<FALSE, {}, {g}>>}";
    starter("induction").with("/\\ Alone", one_place).passes();
}

#[cfg(feature = "html")]
#[test]
fn markdown_becomes_html() {
    assert_eq!(ravel_tutorial::html("**a** `<<b>>`"), "<p><strong>a</strong> <code>&lt;&lt;b&gt;&gt;</code></p>\n");
}
