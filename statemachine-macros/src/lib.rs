//! The compiler behind `statemachine::state_machine!`.
