#![cfg_attr(fuzzing, no_main)]

ravel_fuzz::target!(|bytes| ravel_fuzz::design::read("design.btor2", bytes));
