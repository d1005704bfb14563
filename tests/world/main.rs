//! A world as a game plays it. None of these tests needs a GPU.

mod actors;
mod spreading;
mod support;
