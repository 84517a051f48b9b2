//! Tiering, the deoptimizer, the checker, the report and permalinks.
