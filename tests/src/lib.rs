//! End-to-end tests of the compiler, the console and the games.
