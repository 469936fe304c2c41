//! The swarm and the fitness functions.
