#![cfg_attr(fuzzing, no_main)]

ravel_fuzz::target!(|bytes| ravel_fuzz::certificate::verify(bytes));

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    ravel_fuzz::certificate::mutate(bytes, size, most, seed, libfuzzer_sys::fuzzer_mutate)
});
