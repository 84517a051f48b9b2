/* tslint:disable */
/* eslint-disable */
/**
 * A call during which the collector may run.
 */
export interface SafepointReport {
    /**
     * The call's return address.
     */
    pc: number;
    /**
     * The locations that hold tagged values.
     */
    tagged: string[];
}

/**
 * A compiler bug, put in on purpose so that the checker has something to catch.
 */
export type Bug = "untyped-frames" | "no-minus-zero-check" | "no-overflow-check" | "no-lazy-deopt";

/**
 * A hidden class.
 */
export interface ShapeReport {
    id: number;
    parent: number | null;
    /**
     * The constructor's name, such as "Object" or "Point".
     */
    name: string;
    /**
     * The step from the parent, such as "add x, for small integers".
     */
    transition: string | null;
    /**
     * In the order of their slots.
     */
    properties: string[];
    /**
     * The elements kind, for arrays.
     */
    elements: string | null;
    dictionary: boolean;
    /**
     * A wider shape has replaced it, and its objects move there when they are next used.
     */
    deprecated: boolean;
    /**
     * The code that first made an object of this shape.
     */
    madeAt: SourceRange | null;
}

/**
 * A place where optimized code can hand over to the interpreter, whether it ever did or not.
 */
export interface Point extends SourceRange {
    /**
     * The index in the compilation's `points`.
     */
    id: number;
    kind: DeoptKind;
    reason: string;
    /**
     * The guard's jump if the point is eager; the call's return address if it is lazy.
     */
    pc: number;
    /**
     * What is assumed here, and on which feedback.
     */
    explanation: string;
    fired: number;
    /**
     * Outermost first; more than one where calls were inlined.
     */
    frames: PointFrame[];
    /**
     * The objects that escape analysis removed, and that a deopt here must make.
     */
    objects: PointObject[];
}

/**
 * A sound optimization. Turning one off changes the code, never the result.
 */
export type Optimization = "uint32" | "shift-types" | "refinement" | "ranges" | "truncation" | "gvn" | "licm" | "load-elimination" | "inlining" | "escape-analysis" | "osr";

/**
 * A tick is a function entry or a turn of a loop, in either tier.
 */
export interface Statistics {
    ticks: number;
    optimizedTicks: number;
    /**
     * Counts those too that were cut from `deopts`.
     */
    deopts: number;
    collections: number;
    /**
     * Compilations that the emulator translated to wasm, and those that it tried to and could not.
     */
    translated: number;
    untranslatable: number;
}

/**
 * How a run ended. The values are the CLI's exit codes.
 */
export type Status = "ok" | "threw" | "refused" | "mismatch" | "limit";

/**
 * Lines and columns count from 1, columns in UTF-16 units. The end is exclusive.
 */
export interface SourceRange {
    /**
     * Which of the run's scripts, counted from 0; none inside a built-in written in JavaScript.
     */
    file: number | null;
    line: number;
    column: number;
    endLine: number;
    endColumn: number;
}

/**
 * Names an eager deopt point by the ids that the report gives it.
 */
export interface ForcedGuard {
    compilation: number;
    point: number;
}

/**
 * One row of a deopt table.
 */
export interface PointValue {
    /**
     * The variable's or field's name; for a temporary, the expression whose value it holds.
     */
    name: string;
    storage: Storage;
    /**
     * In words: "ecx", "[ebp+12]", "constant 3", "object #0", "optimized out", "not assigned yet".
     */
    location: string;
    type: MachineType;
}

/**
 * Points at `deopts[deopt].frames[frame].values[row]`.
 */
export interface RowReference {
    deopt: number;
    frame: number;
    row: number;
}

/**
 * Something that a pass decided, and why.
 */
export interface RemarkReport {
    pass: string;
    range: SourceRange | null;
    text: string;
}

/**
 * The IR as a pass left it.
 */
export interface PassListing {
    pass: string;
    /**
     * The entry block first.
     */
    blocks: IrBlock[];
    /**
     * The same in continuation-passing style, indented with spaces. Empty without the `cps` listing.
     */
    cps: IrLine[];
}

/**
 * The state before one instruction runs.
 */
export interface Step {
    tick: number;
    /**
     * None in a built-in that the report does not list.
     */
    functionId: number | null;
    /**
     * None in the interpreter.
     */
    compilation: number | null;
    /**
     * The `pc` in that compilation, or else the bytecode offset.
     */
    position: number;
    /**
     * The instruction, as its listing has it.
     */
    text: string;
    range: SourceRange | null;
    /**
     * Empty in the interpreter.
     */
    registers: Cell[];
    /**
     * Those of CF, PF, ZF, SF and OF that are set.
     */
    flags: string[];
    /**
     * The words of the machine frame from high addresses to low, or the interpreter's registers.
     */
    frame: Cell[];
}

/**
 * What `run` tells its listener while it works.
 */
export type RunEvent = { kind: "output"; text: string; error: boolean } | { kind: "before-check"; report: Report } | { kind: "check-progress"; fraction: number } | { kind: "pulse" };

/**
 * What the checker found when it ran the program again in the interpreter alone.
 */
export type Verdict = { kind: "passed"; frames: number } | { kind: "mismatch"; what: string; expected: string; actual: string; row: RowReference | null } | { kind: "unchecked"; why: string } | { kind: "off" };

export interface AsmLine {
    pc: number;
    /**
     * Names this instruction if a jump leads to it.
     */
    label: string | null;
    /**
     * In hex, without spaces.
     */
    bytes: string;
    /**
     * In Intel syntax.
     */
    text: string;
    comment: string | null;
    range: SourceRange | null;
    /**
     * The deopt point whose guard, call or exit this is.
     */
    point: number | null;
}

export interface BytecodeLine {
    offset: number;
    /**
     * The opcode's name, then its operands.
     */
    text: string;
    /**
     * What the interpreter had seen here by the end of the run, with the inline cache's state.
     */
    feedback: string | null;
    range: SourceRange | null;
}

export interface Cell {
    /**
     * Such as "eax", "xmm0", "[ebp-12]" or "r3".
     */
    place: string;
    bits: string;
    /**
     * What it holds, where a deopt table or the frame's layout says so.
     */
    variable: string | null;
    type: MachineType | null;
    value: string | null;
}

export interface Compilation {
    /**
     * The index in the report's `compilations`.
     */
    id: number;
    function: string;
    /**
     * The `id` of an entry in the report's `functions`.
     */
    functionId: number;
    /**
     * The loop at which the code is entered, if it was made for on-stack replacement.
     */
    osrEntry: SourceRange | null;
    /**
     * The guest address of the first instruction. Every `pc` is an offset from it.
     */
    address: number;
    /**
     * The instructions, in hex.
     */
    code: string;
    /**
     * The deopt table as the deoptimizer reads it, in hex. `points` is this, decoded.
     */
    table: string;
    points: Point[];
    safepoints: SafepointReport[];
    inlined: InlinedCall[];
    /**
     * What the code relies on without checking it; a change causes a lazy deopt.
     */
    assumptions: string[];
    /**
     * The change that ended one of those, if any did.
     */
    invalidation: Invalidation | null;
    remarks: RemarkReport[];
    /**
     * Empty without the `asm` listing.
     */
    asm: AsmLine[];
    /**
     * Every pass with the `ir` listing; only the last with `lowered` or `cps` alone.
     */
    passes: PassListing[];
}

export interface Deopt extends SourceRange {
    compilation: number;
    point: number;
    /**
     * The function that was compiled, which is that of the outermost frame.
     */
    function: string;
    kind: DeoptKind;
    reason: string;
    tick: number;
    /**
     * Whether `deoptEvery` or `force` failed a guard whose condition held.
     */
    forced: boolean;
    /**
     * What was assumed, what broke it in this run, and what the next compilation does instead.
     */
    explanation: string;
    /**
     * The value that failed the guard, as `console.log` would show it.
     */
    offendingValue: string | null;
    /**
     * For `wrong map`: the `id`s of the shapes that the guard accepts.
     */
    expectedShapes: number[];
    actualShape: number | null;
    /**
     * For a lazy deopt.
     */
    invalidation: Invalidation | null;
    /**
     * Row for row like the point's `frames`.
     */
    frames: RebuiltFrame[];
    /**
     * Row for row like the point's `objects`.
     */
    objects: RebuiltObject[];
}

export interface Failure {
    /**
     * The whole headline, such as "Uncaught TypeError: f is not a function".
     */
    message: string;
    range: SourceRange | null;
    /**
     * The JavaScript stack, innermost call first.
     */
    stack: StackEntry[];
}

export interface FunctionReport {
    id: number;
    /**
     * Never empty: "(anonymous)" and "(top level)" stand in.
     */
    name: string;
    range: SourceRange;
    topLevel: boolean;
    /**
     * Where the function stood when the run ended.
     */
    status: TierStatus;
    /**
     * For a function that was never optimized, also how far it got.
     */
    why: string;
    /**
     * Whether it deoptimized so often that it is now compiled without guesses.
     */
    stoppedSpeculating: boolean;
    /**
     * Empty without the `bytecode` listing.
     */
    bytecode: BytecodeLine[];
}

export interface InlinedCall {
    function: string;
    call: SourceRange | null;
}

export interface Invalidation {
    /**
     * Such as "the global `limit` was assigned".
     */
    text: string;
    range: SourceRange | null;
}

export interface IrBlock {
    id: number;
    /**
     * The block's name and parameters.
     */
    header: string;
    lines: IrLine[];
    successors: number[];
}

export interface IrLine {
    text: string;
    range: SourceRange | null;
}

export interface Options {
    tier?: Tier;
    /**
     * Whether to run the program again in the interpreter and compare.
     */
    check?: boolean;
    disable?: Optimization[];
    bugs?: Bug[];
    /**
     * Fail every Nth guard that executes; 0 for never.
     */
    deoptEvery?: number;
    /**
     * Guards to fail the first time that they execute, though their condition holds.
     */
    force?: ForcedGuard[];
    /**
     * The index of a deopt: replay the run, and record each instruction around that deopt.
     */
    step?: number | null;
    /**
     * How far that record reaches, as a multiple of the usual: 1 to 16.
     */
    stepReach?: number;
    /**
     * Collect garbage at every safepoint that follows an allocation.
     */
    gcStress?: boolean;
    /**
     * When the emulator translates x86 to wasm. The native CLI only steps.
     */
    translate?: Translate;
    /**
     * The time limit in seconds; 0 for none.
     */
    timeout?: number;
    /**
     * The parts of the report that are filled in only on request, because they are large.
     */
    listings?: Listing[];
}

export interface Permalink {
    source: string;
    options?: Options;
    /**
     * What the page shows. Only the page knows its fields, so they pass through unread.
     */
    view?: unknown;
    /**
     * A few words from the link's author.
     */
    note?: string;
}

export interface PointFrame {
    function: string;
    functionId: number;
    /**
     * Where the interpreter resumes.
     */
    bytecodeOffset: number;
    values: PointValue[];
}

export interface PointObject {
    id: number;
    /**
     * Such as "Point {x, y}".
     */
    description: string;
    fields: PointValue[];
}

export interface RebuiltFrame {
    function: string;
    values: RebuiltValue[];
}

export interface RebuiltObject {
    id: number;
    fields: RebuiltValue[];
}

export interface RebuiltValue {
    name: string;
    type: MachineType;
    /**
     * What the register or stack slot held, such as "0xffffffff"; empty for any other storage.
     */
    bits: string;
    /**
     * What the interpreter received, as `console.log` would show it inside an array.
     */
    value: string;
    /**
     * The interpreter's register that received it, such as "r0". A field or a result in flight has none.
     */
    slot: string | null;
    check: ValueCheck;
    /**
     * What the interpreter alone had here, if that differs.
     */
    expected: string | null;
}

export interface Report {
    version: number;
    status: Status;
    output: string;
    /**
     * What `console.error` and its kin printed.
     */
    errorOutput: string;
    /**
     * Why the program was refused, what it threw, or which limit it met.
     */
    error: Failure | null;
    verdict: Verdict;
    /**
     * The user's functions, and the built-ins written in JavaScript that were optimized or inlined. Ids are indices.
     */
    functions: FunctionReport[];
    compilations: Compilation[];
    /**
     * The deopts that fired, in order.
     */
    deopts: Deopt[];
    timeline: TierEvent[];
    /**
     * The shapes that deopts name, with their ancestors; with the `shapes` listing, all that the program made.
     */
    shapes: ShapeReport[];
    /**
     * Only with the `step` option.
     */
    trace: Trace | null;
    statistics: Statistics;
    /**
     * Says where output or recorded events were cut.
     */
    notices: string[];
}

export interface StackEntry {
    function: string;
    range: SourceRange;
}

export interface Term {
    topic: Topic;
    /**
     * Spelled as the report spells it.
     */
    name: string;
    explanation: string;
}

export interface TierEvent {
    tick: number;
    functionId: number;
    kind: TierEventKind;
    compilation: number;
    /**
     * An index into the report's `deopts`.
     */
    deopt: number | null;
}

export interface Trace {
    /**
     * An index into the report's `deopts`. That deopt happens between `before` and `after`.
     */
    deopt: number;
    /**
     * In either tier. The last is the deopt's exit.
     */
    before: Step[];
    /**
     * From where the interpreter resumes.
     */
    after: Step[];
    /**
     * Whether the program had steps before these, and after them. A larger `stepReach` records more.
     */
    cutBefore: boolean;
    cutAfter: boolean;
}

export type DeoptKind = "eager" | "lazy";

export type Listing = "bytecode" | "ir" | "lowered" | "cps" | "asm" | "shapes";

export type MachineType = "tagged" | "int32" | "uint32" | "float64" | "bit";

export type Storage = "register" | "stack" | "constant" | "virtual" | "optimized-out" | "unassigned";

export type Tier = "auto" | "interpreter" | "eager";

export type TierEventKind = "compiled" | "invalidated" | "deoptimized";

export type TierStatus = "never-called" | "interpreted" | "optimized" | "deoptimized";

export type Topic = "tier" | "optimization" | "bug" | "machine-type" | "deopt-kind" | "reason" | "opcode" | "operator" | "pass" | "mnemonic";

export type Translate = "never" | "when-hot" | "always";

export type ValueCheck = "passed" | "mismatch" | "unchecked";


/**
 * Reads a fragment or a whole URL. Throws an `Error` that says what is wrong with it.
 */
export function decodePermalink(link: string): Permalink;

/**
 * The URL fragment for a program, with its `#`.
 */
export function encodePermalink(permalink: Permalink): string;

/**
 * A one-line explanation of each option, opcode, operator, pass and deopt reason.
 */
export function glossary(): Term[];

/**
 * Runs a script and returns its report. A bad program or a bad option is a `refused` report, not an exception.
 */
export function run(source: string, options?: Options, listener?: (event: RunEvent) => void): Report;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly decodePermalink: (a: any) => [number, number, number];
    readonly encodePermalink: (a: any) => [number, number, number, number];
    readonly glossary: () => [number, number, number];
    readonly run: (a: any, b: any, c: number) => [number, number, number];
    readonly start: () => void;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_export: WebAssembly.Table;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
