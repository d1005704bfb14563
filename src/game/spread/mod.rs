//! Fire that spreads over a grid of fuel.
