//! Solved flows of hot gas, as tables that layers ride.
