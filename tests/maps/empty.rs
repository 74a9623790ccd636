//! The tests open this folder as a project, and give it their own source.
