//! How much of a run is recorded. Past any of these, the report shows that it is cut.

/// Of standard output, and again of standard error.
pub const MAX_OUTPUT_BYTES: usize = 4 << 20;
/// Fired deopts that the report lists.
pub const MAX_LISTED_DEOPTS: usize = 500;
pub const MAX_TIMELINE_EVENTS: usize = 5_000;
/// Rows of deopt tables and lines of listings. Past it, only the points that fire are listed.
pub const MAX_LISTED_ROWS: usize = 30_000;
/// The same, when any listing was asked for.
pub const MAX_LISTED_ROWS_ON_REQUEST: usize = 300_000;
/// How many deopts and shapes the `memory` listing covers, and about how many blocks it has for one deopt.
pub const MAX_DEOPTS_WITH_MEMORY: usize = 100;
pub const MAX_SHAPE_EXAMPLES: usize = 200;
pub const MAX_BLOCKS_OF_A_DEOPT: usize = 32;
/// Values of rebuilt frames that are kept for the checker.
pub const MAX_CHECKED_VALUES: usize = 2_000_000;
/// Reads of the clock that are kept for the checker.
pub const MAX_RECORDED_READINGS: usize = 4_000_000;
/// Characters in the message of an uncaught exception.
pub const MAX_MESSAGE_CHARACTERS: usize = 10_000;
/// Frames in the stack trace of an uncaught error.
pub const MAX_STACK_ENTRIES: usize = 10;
/// How many times its usual length the record of steps around a deopt can be.
pub const MAX_STEP_REACH: u32 = 16;
