#![cfg_attr(fuzzing, no_main)]

ravel_fuzz::target!(|bytes| ravel_fuzz::tla::module(bytes));
