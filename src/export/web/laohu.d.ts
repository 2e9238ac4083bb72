// Tigers Eat Children: its rules, a search and an agent. Values are always the children's: +1
// they win, and -1 the tigers win. Bad input throws a RangeError that says what is wrong.

export type Side = "tigers" | "children";
export type Outcome = Side | "repetition" | "move_limit";

/** All that a page needs to draw a game. */
export interface State {
  rules_name: string;
  /** The rules' options. A house rule that is off is left out. */
  options: Record<string, string | number | boolean | string[]>;
  home_capacity: number;
  start: string;
  position: string;
  /** From a1 to e5: -1 a tiger, 0 empty, k that many children. */
  cells: number[];
  to_move: Side;
  placing: boolean;
  children: number;
  resign_below: number;
  moves: string[];
  movers: Side[];
  legal: string[];
  /** The legal moves that would draw by repetition. */
  repeating: string[];
  /** The others after which a reply would. */
  allowing_repetition: string[];
  /** The points of the children that a tiger could eat, if the tigers were to move. */
  threatened: string[];
  /** Why other moves are not allowed, such as "home_full". */
  objections: Record<string, string>;
  /** Why the game ended, such as "tigers_trapped". */
  ending: string | null;
  outcome: Outcome | null;
  /** Where the last move ate a child. */
  eaten: string | null;
}

export interface Game {
  /** The rule set's name. */
  readonly rules: string;
  /** Such as "...../.T.T./...../...../33333 c". */
  readonly position: string;
  readonly outcome: Outcome | null;
  readonly moves: string[];
  readonly state: State;
  legalMoves(): string[];
  /** Plays a move such as "c1c2" or "T@b4". */
  play(move: string): void;
  /** Takes the last move back, and returns it. */
  undo(): string | undefined;
}

/** How an agent thinks: any option of the command line's `trained`. */
export interface Options {
  /** Simulations a move, 200 unless told. 0 is the bare policy. */
  sims?: number;
  /** Milliseconds a move. With `sims` too, the search ends at whichever comes first. */
  movetime?: number;
  /** From 1, a small child, to 8, full strength. */
  level?: number;
  temperature?: number;
  /** Of its random choices; 1 unless told. The same seed gives the same game, so vary it between games. */
  seed?: number;
  /** The moves that a review leaves out, from the first on. */
  skip?: number;
  /** With this move, a review judges only the last one, beside this in its place. */
  better?: string;
  /** A whole spelling such as "heuristic:depth=2", in place of the model and its options. */
  player?: string;
  [option: string]: string | number | boolean | undefined;
}

/** How likely each result is with best play. They add up to 1. */
export interface Chances {
  tigers: number;
  draw: number;
  children: number;
}

/** The result of best play, unless none has a chance of three in four. */
export type Outlook = Side | "draw" | "not_sure";

export interface Choice {
  move: string;
  value: number | null;
  chances: Chances | null;
  /** Best first. */
  candidates: { move: string; visits: number; prior: number; value: number | null; chances: Chances | null }[];
  /** The moves that it expects, beginning with its own. */
  line: string[];
}

export interface Advice extends Choice {
  outlook: Outlook;
  /** The move, and then any others that surely keep the result. */
  best_moves: string[];
}

export interface JudgedMove {
  ply: number;
  move: string;
  side: Side;
  value_before: number;
  value: number;
  chances_before: Chances;
  chances: Chances;
  outlook_before: Outlook;
  outlook: Outlook;
  best: string;
  loss: number;
  /** The move changed the result. */
  turning_point: boolean;
  /** It only made the game harder. */
  inaccuracy: boolean;
  /** It is the one turning point that decided the game. */
  decisive: boolean;
  /** Why `best` is better, where the reason is a simple one. Later releases may add kinds. */
  reason: { kind: string; point?: string; moves?: number } | null;
  /** How the game should go on after it, up to any capture or to what the reason names. */
  reply: string[];
  /** What shows the reason: the move and its reply, or `best` and what follows if something was missed. */
  line: string[];
}

/** Under rules that its model was not trained for, it says so once, by `console.warn`. */
export interface Agent {
  /** The rules that its model was exported for. */
  readonly rules: string;
  /** Gives null once the game is over. */
  choose(game: Game, options?: Options): Choice | null;
  /**
   * The same choice, by a search that lets its thread do other work every 40 ms. Once `signal` is
   * aborted, it gives its best move so far.
   */
  think(game: Game, options?: Options, signal?: AbortSignal): Promise<Choice | null>;
  /** What to play, and who should win. Gives null once the game is over. */
  hint(game: Game, options?: Options): Advice | null;
  /** Judges each move so far. A player without values, such as "heuristic", is refused. */
  review(game: Game, options?: Options): JudgedMove[];
}

export interface Laohu {
  /** `rules` is a name such as "two-tigers,children=13". `moves` are played from the position. */
  Game: new (rules?: string, position?: string | null, moves?: string[]) => Game;
  /** Takes the bytes of model.safetensors. */
  Agent: new (model: ArrayBuffer | ArrayBufferView) => Agent;
}

/** Without the bytes of laohu.wasm, it finds that file beside this module. */
export function load(wasm?: ArrayBuffer | ArrayBufferView): Promise<Laohu>;

/** The bytes of the model.safetensors that lies beside this module, for `new Agent`. */
export function loadModel(): Promise<ArrayBuffer | ArrayBufferView>;
