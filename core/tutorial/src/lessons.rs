//! The lessons in order. Their texts and modules are in `lessons/`; what each trial claims is here.

use crate::Lesson;
use crate::grading::Kind::{Invariant, Possible, Property, Refuted};
use crate::grading::{Claim, Criterion, Kind};

macro_rules! text {
    ($($part:literal),+) => {
        include_str!(concat!("../lessons/", $($part),+))
    };
}

macro_rules! lesson {
    ($name:literal, $module:literal, title: $title:literal, praise: $praise:literal, criteria: $criteria:expr) => {
        Lesson {
            name: $name,
            title: $title,
            text: text!($name, "/text.md"),
            task: text!($name, "/task.md"),
            hint: text!($name, "/hint.md"),
            files: &[
                (concat!($module, ".tla"), text!($name, "/", $module, ".tla")),
                (concat!($module, ".cfg"), text!($name, "/", $module, ".cfg")),
            ],
            solution: &[
                (concat!($module, ".tla"), text!($name, "/solution/", $module, ".tla")),
                (concat!($module, ".cfg"), text!($name, "/", $module, ".cfg")),
            ],
            grader: text!($name, "/Grader.tla"),
            criteria: $criteria,
            praise: $praise,
        }
    };
}

pub static LESSONS: &[Lesson] = &[
    lesson!("steps", "Light",
        title: "States and steps",
        praise: "The light goes round for ever, and three states are all that it needs.",
        criteria: STEPS),
    lesson!("invariants", "CarPark",
        title: "Invariants and counterexamples",
        praise: "Both guards are right. The second bug showed only once you had said what must be true.",
        criteria: INVARIANTS),
    lesson!("choice", "Payment",
        title: "Nondeterminism",
        praise: "You found a real bug: a lost receipt makes the app pay again. It is why payment requests carry a key \
                 that the bank remembers.",
        criteria: CHOICE),
    lesson!("data", "Library",
        title: "Sets, functions and constants",
        praise: "Books come back, and your invariant tells every good state from every bad one, also with a third \
                 reader.",
        criteria: DATA),
    lesson!("races", "Counter",
        title: "Processes and races",
        praise: "No update is lost in any interleaving, also with three threads.",
        criteria: RACES),
    lesson!("deadlock", "Jobs",
        title: "Deadlock",
        praise: "Nobody can wait in a circle any more. One agreed order for all locks works in real programs too.",
        criteria: DEADLOCK),
    lesson!("liveness", "Upload",
        title: "Liveness and fairness",
        praise: "The file arrives, provided that the client keeps trying and the network does not drop every attempt.",
        criteria: LIVENESS),
    lesson!("pluscal", "Workers",
        title: "PlusCal",
        praise: "Each job runs exactly once. You now know enough to model a system of your own: start small, and \
                 write the invariant first.",
        criteria: PLUSCAL),
    lesson!("induction", "Key",
        title: "Induction and proofs",
        praise: "Inv is inductive, and says why the room is safe: the key is in one place at a time. For a proof \
                 of billions of states, try the example of two-phase commit with twelve managers.",
        criteria: INDUCTION),
];

const fn claim(kind: Kind, name: &'static str, complaint: &'static str) -> Claim {
    Claim { kind, name, complaint }
}

const START: Claim = claim(Property, "LessonStart", "Leave Init as it was. Now the spec can start with {state}.");

const STEPS: &[Criterion] = &[Criterion {
    model: "INIT Init NEXT Next",
    claims: &[
        START,
        claim(
            Property,
            "LessonOnly",
            "The order is red, green, yellow, red. Next allows a step from {before} to {state}.",
        ),
        claim(Invariant, "LessonMovesOn", "The light is stuck: no action in Next leads on from {state}."),
    ],
}];

const INVARIANTS: &[Criterion] = &[
    Criterion {
        model: "INIT Init NEXT Next CONSTRAINT LessonPositive",
        claims: &[
            START,
            claim(Invariant, "LessonFits", "There are 3 spaces, and the car park can still reach {state}."),
            claim(
                Property,
                "LessonOnly",
                "Cars come and go one at a time. Next allows a step from {before} to {state}.",
            ),
            claim(Invariant, "LessonEnters", "There is room when {state}, but no car can enter."),
            claim(Invariant, "LessonLeaves", "No car can leave when {state}."),
        ],
    },
    Criterion {
        model: "INIT LessonAny NEXT LessonStay",
        claims: &[
            claim(Invariant, "LessonStrong", "Sensible says too little: it is true when {state}."),
            claim(Invariant, "LessonLenient", "Sensible says too much: it is false when {state}, which is fine."),
        ],
    },
    Criterion {
        model: "INIT Init NEXT Next",
        claims: &[claim(Invariant, "LessonPositive", "Sensible is right now, and finds a second bug: {state}.")],
    },
];

const CHOICE: &[Criterion] = &[Criterion {
    model: "INIT Init NEXT Next CONSTRAINT LessonBound",
    claims: &[
        START,
        claim(Property, "LessonOnly", "A loss only empties the wire. Next allows a step from {before} to {state}."),
        claim(Invariant, "LessonKeeps", "Send, Charge and Confirm must stay. One of them is missing when {state}."),
        claim(Invariant, "LessonLosesRequest", "No action in Next can lose a request yet."),
        claim(Invariant, "LessonLosesReceipt", "A request can get lost, but a receipt cannot yet."),
        claim(Invariant, "LessonClaim", "Leave ChargedOnce as it was. It now gives the wrong answer when {state}."),
    ],
}];

const DATA: &[Criterion] = &[
    Criterion {
        model: "INIT Init NEXT Next CONSTANTS Readers = {ann, bob, cyd} Books = {atlas, novel}",
        claims: &[
            START,
            claim(
                Property,
                "LessonOnly",
                "A step moves one book from or to the shelf. Yours goes from {before} to {state}.",
            ),
            claim(Invariant, "LessonBorrows", "A book on the shelf cannot be borrowed when {state}."),
            claim(Invariant, "LessonReturns", "A reader cannot return one of their books when {state}."),
            claim(
                Invariant,
                "LessonGuarded",
                "Return needs a guard: a reader can return a book that they do not have.",
            ),
        ],
    },
    Criterion {
        model: "INIT LessonAny NEXT LessonStay CONSTANTS Readers = {ann, bob, cyd} Books = {atlas, novel}",
        claims: &[
            claim(Invariant, "LessonStrong", "NoSharing says too little: it is true when {state}."),
            claim(Invariant, "LessonLenient", "NoSharing says too much: it is false when {state}, which is fine."),
        ],
    },
];

const RACES: &[Criterion] = &[Criterion {
    model: "SPECIFICATION LessonSpec CONSTANT Threads = {ann, bob, cyd}",
    claims: &[
        START,
        claim(Property, "LessonReads", "A thread may put nothing into seen but the value of counter."),
        claim(Property, "LessonWrites", "Writing must stay a step of its own, which sets counter to seen[t] + 1."),
        claim(Invariant, "LessonLocks", "Two threads can still be between their read and their write at once."),
        claim(Invariant, "LessonCounts", "All threads are done, and the count is wrong: {state}."),
        claim(Invariant, "LessonMoves", "The threads get stuck before all are done, when {state}."),
        claim(Property, "LessonEnds", "The threads can go on for ever without all getting done."),
    ],
}];

const DEADLOCK: &[Criterion] = &[Criterion {
    model: "INIT Init NEXT Next",
    claims: &[
        START,
        claim(Invariant, "LessonMoves", "There is still a deadlock: no job can go on when {state}."),
        claim(Invariant, "LessonApart", "Two jobs hold the same lock when {state}."),
        claim(
            Property,
            "LessonOnly",
            "A job takes its own two locks one at a time, and only then lets go. Next allows a step from {before} to \
             {state}.",
        ),
        claim(Possible, "LessonBackup", "The backup job never gets both cache and disk."),
        claim(Possible, "LessonExport", "The export job never gets both disk and network."),
        claim(Possible, "LessonSync", "The sync job never gets both cache and network."),
        claim(Possible, "LessonTogether", "Now only one job can hold locks at a time. Let them run side by side."),
    ],
}];

const LIVENESS: &[Criterion] = &[
    Criterion {
        model: "SPECIFICATION Spec",
        claims: &[
            START,
            claim(
                Property,
                "LessonOnly",
                "Leave the actions as they were. Next now allows a step from {before} to {state}.",
            ),
            claim(Invariant, "LessonKeeps", "Leave the actions as they were. One is now missing when {state}."),
            claim(
                Property,
                "LessonLeaves",
                "The file can stay with the client for ever: nothing says that Send happens.",
            ),
        ],
    },
    Criterion {
        model: "SPECIFICATION Spec",
        claims: &[claim(
            Property,
            "LessonArrives",
            "The client keeps trying now, but Store may still never happen, however often it is possible.",
        )],
    },
    Criterion {
        model: "SPECIFICATION LessonLossy CONSTANT Store <- LessonNever",
        claims: &[claim(
            Refuted,
            "LessonArrives",
            "Spec assumes too much: it would promise an arrival even if Store were never possible. Add only WF and SF \
             of the named actions.",
        )],
    },
];

const PLUSCAL: &[Criterion] = &[Criterion {
    model: "SPECIFICATION LessonSpec CONSTANT Pool = {ann, bob}",
    claims: &[
        claim(Property, "LessonStart", "Start with the same three jobs in the queue, and none done."),
        claim(Invariant, "LessonOnce", "A job can still run twice: {state}."),
        claim(Property, "LessonTakes", "Jobs must leave the queue one at a time, from its head."),
        claim(Property, "LessonRuns", "Only a worker's own job may be added to done, one at a time."),
        claim(Property, "LessonAll", "Some job may never run. The workers can end up with {state}."),
        claim(Possible, "LessonOvertakes", "The workers no longer run jobs side by side: b can never finish before a."),
    ],
}];

const INDUCTION: &[Criterion] = &[
    Criterion {
        model: "INIT Init NEXT Next CONSTANT Guests = {ann, bob, cyd}",
        claims: &[
            START,
            claim(
                Property,
                "LessonOnly",
                "Leave the actions as they were. Next now allows a step from {before} to {state}.",
            ),
            claim(Invariant, "LessonKeeps", "Leave the actions as they were. None is possible now when {state}."),
        ],
    },
    Criterion {
        model: "INIT LessonInit NEXT LessonNext CONSTANT Guests = {ann, bob, cyd}",
        claims: &[claim(Invariant, "LessonTrue", "Inv says too much: it is false when {state}, which can be reached.")],
    },
    Criterion {
        model: "INIT LessonAssumed NEXT LessonStay CONSTANT Guests = {ann, bob, cyd}",
        claims: &[claim(Invariant, "LessonStrong", "Inv has to imply Alone, but it is true when {state}.")],
    },
    Criterion {
        model: "INIT LessonAssumed NEXT LessonNext CONSTANT Guests = {ann, bob, cyd}",
        claims: &[claim(
            Invariant,
            "LessonKept",
            "Inv is not inductive. It is true when {before}, and false one step later, when {state}.",
        )],
    },
];
